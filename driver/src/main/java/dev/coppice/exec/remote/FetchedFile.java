package dev.coppice.exec.remote;

import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.format.Extent;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.io.OpenFile;
import dev.coppice.storage.io.Pending;
import dev.coppice.storage.io.Requests;
import java.util.List;

/** A remote file, some ranges of which are already on their way. It serves one row group. */
final class FetchedFile implements DataFile, OpenFile {
  private final DataFile file;
  private final FetchCounters counters;
  private final Cancellation cancellation;
  private final List<Range> ranges;

  private record Range(Extent extent, Pending<byte[]> bytes) {}

  /** Starts the requests. */
  FetchedFile(
      DataFile file, List<Extent> extents, FetchCounters counters, Cancellation cancellation) {
    this.file = file;
    this.counters = counters;
    this.cancellation = cancellation;
    this.ranges = Lists.map(extents, this::request);
  }

  @Override
  public String location() {
    return file.location();
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public Requests requests() {
    return file.requests();
  }

  @Override
  public OpenFile open() {
    return this;
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) {
    for (int done = 0; done < length; ) {
      Range range = rangeAt(position + done, length - done);
      byte[] bytes = range.bytes().await(cancellation);
      int from = (int) (position + done - range.extent().start());
      int count = Math.min(length - done, bytes.length - from);
      System.arraycopy(bytes, from, into, offset + done, count);
      done += count;
    }
  }

  /** Each request has checked for itself. */
  @Override
  public void checkUnchanged() {}

  /** Ends the requests that nobody waited for. */
  @Override
  public void close() {
    ranges.forEach(range -> range.bytes().cancel());
  }

  private Range rangeAt(long position, int length) {
    for (Range range : ranges) {
      if (range.extent().start() <= position && position < range.extent().end()) {
        return range;
      }
    }
    return request(new Extent(position, length));
  }

  private Range request(Extent extent) {
    return new Range(extent, requests().start(() -> fetch(extent)));
  }

  private byte[] fetch(Extent extent) {
    counters.requests().incrementAndGet();
    byte[] bytes = file.fetch(extent.start(), (int) extent.length());
    counters.bytes().addAndGet(bytes.length);
    return bytes;
  }
}

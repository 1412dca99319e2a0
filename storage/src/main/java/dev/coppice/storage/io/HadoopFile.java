package dev.coppice.storage.io;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options.OpenFileOptions;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/** A version of a remote file. One that has not settled equals only itself. */
final class HadoopFile implements StoredFile {
  private final HadoopMount mount;
  private final FileStatus status;
  private final Path path;
  private final @Nullable String tag;
  private final Stamp stamp;

  HadoopFile(HadoopMount mount, FileStatus status, long lookedAtMillis) {
    this.mount = mount;
    this.status = status;
    this.path = status.getPath();
    this.tag = status instanceof EtagSource source ? source.getEtag() : null;
    // An object's time is more exact in a listing than in a look at it alone, so a tag replaces it.
    this.stamp =
        tag != null
            ? new Stamp(status.getLen(), 0, tag.hashCode(), 0, true)
            : new Stamp(
                status.getLen(), modified(), 0, 0, Stamp.isSettled(modified(), lookedAtMillis));
  }

  @Override
  public String name() {
    return path.getName();
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public Requests requests() {
    return mount.requests();
  }

  @Override
  public long size() {
    return stamp.size();
  }

  @Override
  public long modified() {
    return TimeUnit.MILLISECONDS.toNanos(status.getModificationTime());
  }

  @Override
  public @Nullable Entry recheck() {
    Entry now = mount.ask(path, client -> mount.look(client, path)).orElse(null);
    return equals(now) ? this : now;
  }

  /** With the listed status, an object store needs no request until the first read. */
  @Override
  public OpenFile open() {
    return new Reader(
        mount.ask(
            path,
            client ->
                FutureIO.awaitFuture(
                    client
                        .openFile(path)
                        .withFileStatus(status)
                        .opt(
                            OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY,
                            OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
                        .build())));
  }

  private void checkUnchanged() {
    boolean eachReadChecks = tag != null && mount.pinsVersions();
    if (!eachReadChecks && !(recheck() instanceof HadoopFile file && stamp.looksLike(file.stamp))) {
      throw Failures.changed(location());
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof HadoopFile file
            && mount == file.mount
            && stamp.provesSameAs(file.stamp)
            && Objects.equals(tag, file.tag)
            && path.equals(file.path));
  }

  @Override
  public int hashCode() {
    return stamp.digest() + path.hashCode();
  }

  @Override
  public String toString() {
    return location();
  }

  private final class Reader implements OpenFile {
    private final FSDataInputStream stream;

    Reader(FSDataInputStream stream) {
      this.stream = stream;
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) {
      mount.ask(
          path,
          client -> {
            stream.readFully(position, into, offset, length);
            return into;
          });
    }

    @Override
    public void checkUnchanged() {
      HadoopFile.this.checkUnchanged();
    }

    @Override
    public void close() {
      IOUtils.closeStream(stream);
    }
  }
}

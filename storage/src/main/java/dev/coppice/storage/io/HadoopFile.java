package dev.coppice.storage.io;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A version of a remote file. One that has not settled equals only itself. */
final class HadoopFile implements StoredFile {
  private final HadoopMount mount;
  private final Path path;
  private final Stamp stamp;

  HadoopFile(HadoopMount mount, FileStatus status, long lookedAtMillis) {
    this.mount = mount;
    this.path = status.getPath();
    long modified = TimeUnit.MILLISECONDS.toNanos(status.getModificationTime());
    String tag = status instanceof EtagSource source ? source.getEtag() : null;
    boolean settled = tag != null || Stamp.isSettled(modified, lookedAtMillis);
    this.stamp = new Stamp(status.getLen(), modified, Objects.hashCode(tag), 0, settled);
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
  public long size() {
    return stamp.size();
  }

  @Override
  public long modified() {
    return stamp.modified();
  }

  @Override
  public @Nullable Entry recheck() {
    try {
      Entry now = mount.look(path, 0);
      return equals(now) ? this : now;
    } catch (IOException e) {
      throw Failures.reading(location(), e);
    }
  }

  @Override
  public OpenFile open() {
    checkUnchanged();
    try {
      return new Reader(mount.fileSystem().open(path));
    } catch (IOException e) {
      throw Failures.reading(location(), e);
    }
  }

  private void checkUnchanged() {
    if (!(recheck() instanceof HadoopFile file && stamp.looksLike(file.stamp))) {
      throw Failures.changed(location());
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof HadoopFile file
            && mount == file.mount
            && stamp.provesSameAs(file.stamp)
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
      try {
        stream.readFully(position, into, offset, length);
      } catch (IOException e) {
        throw Failures.reading(location(), e);
      }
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

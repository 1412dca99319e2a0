package dev.coppice.robustness;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local files under the scheme {@code failing:}, where one chosen read fails. */
public final class FailingFileSystem extends RawLocalFileSystem {
  /** Counts down with each read; the read that finds it at zero fails. */
  static final AtomicInteger READS_BEFORE_FAILURE = new AtomicInteger(-1);

  @Override
  public URI getUri() {
    return URI.create("failing:///");
  }

  @Override
  public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize) throws IOException {
    return new FSDataInputStream(new FailingStream(super.open(file, bufferSize)));
  }

  private static final class FailingStream extends FSInputStream {
    private final FSDataInputStream real;

    FailingStream(FSDataInputStream real) {
      this.real = real;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (READS_BEFORE_FAILURE.getAndDecrement() == 0) {
        throw new IOException("injected failure");
      }
      return real.read(into, offset, length);
    }

    @Override
    public int read() throws IOException {
      return real.read();
    }

    @Override
    public void seek(long position) throws IOException {
      real.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return real.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      real.close();
    }
  }
}

package dev.coppice.exec.memory;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.vector.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The one file to which a query spills, made when first needed. Only its owner can read it, and the
 * operating system removes it when it is closed, even if the JVM is killed.
 */
final class SpillFile {
  /** The JDK keeps a direct buffer for each thread, as large as its largest transfer. */
  private static final int MAX_TRANSFER = 256 << 10;

  private final Path directory;
  private final AtomicLong size = new AtomicLong();
  private @Nullable FileChannel channel;

  SpillFile(Path directory) {
    this.directory = directory;
  }

  long size() {
    return size.get();
  }

  /** Writes a batch that {@link Copies#flat} made. */
  StoredBatch write(Batch batch) {
    ByteBuffer bytes = BatchCodec.encode(batch);
    int length = bytes.limit();
    long offset = size.getAndAdd(length);
    try {
      FileChannel file = channel();
      for (int done = 0; done < length; ) {
        done += file.write(bytes.slice(done, Math.min(MAX_TRANSFER, length - done)), offset + done);
      }
    } catch (IOException e) {
      throw failure("write to", e);
    }
    return () -> read(offset, length);
  }

  private Batch read(long offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    try {
      FileChannel file = channel();
      for (int done = 0; done < length; ) {
        int read =
            file.read(bytes.slice(done, Math.min(MAX_TRANSFER, length - done)), offset + done);
        if (read < 0) {
          throw new IOException("it has been cut short");
        }
        done += read;
      }
    } catch (IOException e) {
      throw failure("read", e);
    }
    return BatchCodec.decode(bytes);
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      Path path = Files.createTempFile(directory, "coppice-", ".spill");
      try {
        channel =
            FileChannel.open(
                path,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      } catch (IOException e) {
        Files.deleteIfExists(path);
        throw e;
      }
    }
    return channel;
  }

  private CoppiceException failure(String action, IOException cause) {
    if (cause instanceof ClosedChannelException) {
      return SqlState.CANCELLED.error("The query was interrupted").causedBy(cause);
    }
    return SqlState.DISK_FULL
        .error(
            "Can't %s a spill file in %s (%s). Free some space there, set temp_directory to"
                + " another folder, or raise memory_limit",
            action, directory, cause)
        .causedBy(cause);
  }

  synchronized void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw failure("close", e);
    }
  }
}

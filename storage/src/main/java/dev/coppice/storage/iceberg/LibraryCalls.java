package dev.coppice.storage.iceberg;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.io.StoredFile;
import java.io.EOFException;
import java.io.IOException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Hands files to Iceberg's library, and puts its failures into words. */
final class LibraryCalls {
  /** Parsing takes several times a file's size. */
  static final long MAX_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

  /** Work that the library does on one file. */
  interface Parsing<T> {
    T run() throws IOException;
  }

  private LibraryCalls() {}

  /** Whatever goes wrong, the error names the file, as being of this kind. */
  static <T> T parse(String kind, StoredFile file, Parsing<T> parsing) {
    try {
      return parsing.run();
    } catch (IOException | RuntimeException e) {
      Throwable cause = CoppiceException.rootOf(e);
      if (cause instanceof CoppiceException ours) {
        throw ours;
      }
      String reason =
          cause instanceof EOFException || cause.getMessage() == null
              ? "it ends too soon, or is malformed"
              : cause.getMessage().lines().findFirst().orElse("");
      throw SqlState.UNREADABLE_FILE
          .error("The Iceberg %s %s is damaged: %.200s", kind, file.location(), reason)
          .causedBy(e);
    }
  }

  /** Reads a part of a file in one request. */
  static byte[] read(StoredFile file, long start, long length) {
    checkSize(file, length);
    return file.fetch(start, (int) length);
  }

  static void checkSize(StoredFile file, long bytes) {
    if (bytes > MAX_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "%s holds more than %d MB of metadata, which is too much for this heap",
          file.location(), MAX_BYTES >> 20);
    }
  }

  static CoppiceException unsupported(String location, String feature) {
    return SqlState.UNSUPPORTED.error("%s uses %s, which Coppice can't read", location, feature);
  }

  /** Returns a file system in which the library finds these Avro bytes, whatever it asks for. */
  static FileIO holding(byte[] avro) {
    return new OneFile(avro);
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record OneFile(byte[] avro) implements FileIO {
    @Override
    public InputFile newInputFile(String path) {
      return new InMemoryInputFile(path, avro);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void deleteFile(String path) {
      throw new UnsupportedOperationException();
    }
  }
}

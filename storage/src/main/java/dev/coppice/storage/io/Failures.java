package dev.coppice.storage.io;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Puts I/O failures into words. */
final class Failures {
  private Failures() {}

  static CoppiceException reading(String location, IOException cause) {
    return reading(location, reason(cause), cause);
  }

  static CoppiceException reading(String location, String reason, Exception cause) {
    if (cause instanceof ClosedByInterruptException || Thread.currentThread().isInterrupted()) {
      return SqlState.CANCELLED.error("Interrupted while reading %s", location).causedBy(cause);
    }
    return SqlState.UNREADABLE_FILE.error("Cannot read %s: %s", location, reason).causedBy(cause);
  }

  static CoppiceException changed(String location) {
    return SqlState.UNREADABLE_FILE.error(
        "%s was changed or removed while the query was running. Run it again", location);
  }

  static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof NoSuchFileException) {
      return "it no longer exists";
    }
    if (cause instanceof EOFException) {
      return "it ends too soon";
    }
    String reason =
        cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
    return reason == null ? cause.getClass().getSimpleName() : reason;
  }
}

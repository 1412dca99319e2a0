package dev.coppice.storage.io;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A name that leads nowhere, such as a link to nothing. It is listed rather than thrown, so that it
 * fails only those who need it.
 */
public record BrokenEntry(
    String name, String location, String reason, Supplier<@Nullable Entry> retry) implements Entry {

  public CoppiceException error() {
    return SqlState.UNREADABLE_FILE.error("Cannot read %s: %s", location, reason);
  }

  @Override
  public @Nullable Entry recheck() {
    return retry.get();
  }
}

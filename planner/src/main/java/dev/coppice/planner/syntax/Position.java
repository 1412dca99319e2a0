package dev.coppice.planner.syntax;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A place in SQL text. Lines and columns count from one. All positions are equal, so that two
 * syntax trees are equal when they say the same.
 */
public record Position(int line, int column) {
  /** Returns an exception whose message starts with this place. */
  public CoppiceException error(SqlState state, String format, @Nullable Object... arguments) {
    return state.error("%s: %s", this, String.format(Locale.ROOT, format, arguments));
  }

  /** Runs a step that knows nothing of the text, adding this place to any error that it raises. */
  public <T> T blame(Supplier<T> step) {
    try {
      return step.get();
    } catch (CoppiceException e) {
      throw error(e.state(), "%s", e.getMessage()).causedBy(e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Position;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  @Override
  public String toString() {
    return "Line " + line + ", column " + column;
  }
}

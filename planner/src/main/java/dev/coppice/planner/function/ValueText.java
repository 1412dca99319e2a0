package dev.coppice.planner.function;

import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.DataType;
import java.time.ZoneId;

/** Writes values as {@code getString} shows them. */
public final class ValueText {
  private ValueText() {}

  /** Formats a {@link Boxed} value. */
  public static String of(Object value, DataType type, ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}

package dev.coppice.planner.parser;

import dev.coppice.storage.type.DataType;
import java.util.List;

/** Reads SQL text. */
public final class Sql {
  private Sql() {}

  /** Parses one statement, which may end with a semicolon. A write fails with READ_ONLY. */
  public static ParsedStatement parse(String text, boolean backslashEscapes) {
    throw new UnsupportedOperationException();
  }

  /** Parses the name of a type, such as {@code decimal(12, 2)}. */
  public static DataType parseType(String text) {
    throw new UnsupportedOperationException();
  }

  /** Lists the words that can't name a column without quotes. */
  public static List<String> reservedWords() {
    throw new UnsupportedOperationException();
  }

  /** Splits a script at its semicolons, leaving out parts that hold only comments. Never fails. */
  public static List<String> split(String script, boolean backslashEscapes) {
    throw new UnsupportedOperationException();
  }
}

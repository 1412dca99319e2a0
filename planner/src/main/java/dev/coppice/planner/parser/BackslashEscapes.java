package dev.coppice.planner.parser;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the inside of a string literal as Spark does. */
final class BackslashEscapes {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "''|\\\\(u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}|[01][0-7]{2}|.)",
          Pattern.DOTALL);

  private BackslashEscapes() {}

  static String decode(String body) {
    return ESCAPE
        .matcher(body)
        .replaceAll(
            match ->
                match.group(1) == null ? "'" : Matcher.quoteReplacement(meaning(match.group(1))));
  }

  private static String meaning(String escape) {
    if (escape.length() >= 3) {
      boolean octal = Character.isDigit(escape.charAt(0));
      return Character.toString(
          octal ? Integer.parseInt(escape, 8) : Integer.parseInt(escape.substring(1), 16));
    }
    return switch (escape) {
      case "0" -> "\0";
      case "b" -> "\b";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "Z" -> "\032";
      // These keep their backslash, for LIKE to read.
      case "%", "_" -> "\\" + escape;
      default -> escape;
    };
  }
}

package dev.coppice.planner.function.value;

import dev.coppice.storage.jit.PerRow;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Plain texts that every match of a regular expression holds, as {@code error} and {@code ms} are
 * in {@code error.*\d+ms}. Looking for them in the bytes spares most rows the JDK's matcher. It
 * knows only the commonest syntax, and requires nothing of an expression with any other.
 */
public final class RequiredTexts {
  private static final String ESCAPED_CLASSES = "dDwWsSbBtnr";

  /** A single byte is in too many texts to be worth looking for. */
  private static final int SHORTEST = 2;

  private static final int MOST = 8;

  private final String regex;
  private final List<byte[]> texts = new ArrayList<>();
  private final StringBuilder run = new StringBuilder();
  private int position;
  private int depth;

  public RequiredTexts(Pattern pattern) {
    regex = pattern.pattern();
    boolean understood = pattern.flags() == 0;
    while (understood && position < regex.length()) {
      understood = read(regex.charAt(position++));
    }
    endRun();
    if (!understood) {
      texts.clear();
    }
  }

  /** Returns false only if the expression matches no part of this UTF-8 text. */
  @PerRow
  public boolean areAllIn(byte[] data, int start, int end) {
    for (byte[] text : texts) {
      if (Utf8.indexOf(data, start, end, text) < 0) {
        return false;
      }
    }
    return true;
  }

  /** Returns false for syntax that it doesn't know. */
  private boolean read(char next) {
    if (next == '\\') {
      char escaped = regex.charAt(position++);
      if (Character.isLetterOrDigit(escaped)) {
        endRun();
        return ESCAPED_CLASSES.indexOf(escaped) >= 0;
      }
      addPlain(escaped);
      return true;
    }
    if ("\\^$.|?*+()[]{}".indexOf(next) < 0) {
      addPlain(next);
      return true;
    }
    if ("?*{".indexOf(next) >= 0) {
      run.setLength(Math.max(0, run.length() - 1));
    }
    endRun();
    return switch (next) {
      case '(' -> enterGroup();
      case ')' -> --depth >= 0;
      case '[' -> skipClass();
      case '{' -> (position = regex.indexOf('}', position) + 1) > 0;
      case '|' -> depth > 0;
      default -> true;
    };
  }

  /** A group may be optional or have alternatives, so what it holds is not required. */
  private void addPlain(char next) {
    if (depth == 0 && next < 0x80) {
      run.append(next);
    } else {
      endRun();
    }
  }

  private void endRun() {
    if (run.length() >= SHORTEST && texts.size() < MOST) {
      texts.add(run.toString().getBytes(StandardCharsets.US_ASCII));
    }
    run.setLength(0);
  }

  /** Any other question mark here may set a flag, such as the one for ignoring case. */
  private boolean enterGroup() {
    depth++;
    return !regex.startsWith("?", position) || regex.startsWith("?:", position);
  }

  private boolean skipClass() {
    int first = regex.startsWith("^", position) ? position + 1 : position;
    for (position = first; position < regex.length(); ) {
      char next = regex.charAt(position++);
      if (next == '[' || next == ']') {
        return next == ']' && position > first + 1;
      }
      if (next == '\\' && "Qc".indexOf(regex.charAt(position++)) >= 0) {
        return false;
      }
    }
    return false;
  }
}

package dev.coppice.cli;

import dev.coppice.planner.tree.Lists;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Aligned columns. The first rows set the widths, so that a long result still streams. */
final class TablePrinter implements RowPrinter {
  private static final int MEASURED_ROWS = 1000;

  private final List<Heading> headings;
  private final PrintWriter out;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private long count;

  TablePrinter(List<Heading> headings, PrintWriter out) {
    this.headings = headings;
    this.out = out;
    widths = new int[headings.size()];
    hold(Lists.map(headings, heading -> escapeControls(heading.label())));
  }

  /** Spells out control characters, so that data can't break a line or steer the terminal. */
  static String escapeControls(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int named = "\n\r\t".indexOf(next);
      if (named >= 0) {
        escaped.append('\\').append("nrt".charAt(named));
      } else if (Character.isISOControl(next)) {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        escaped.append(next);
      }
    }
    return escaped.toString();
  }

  @Override
  public void print(List<@Nullable Object> row) {
    List<String> cells = new ArrayList<>();
    for (Object value : row) {
      cells.add(value == null ? "NULL" : escapeControls(value.toString()));
    }
    if (++count <= MEASURED_ROWS) {
      hold(cells);
    } else {
      release();
      line(cells);
    }
  }

  @Override
  public void finish() {
    release();
    out.println(String.format(Locale.ROOT, "(%,d %s)", count, count == 1 ? "row" : "rows"));
  }

  private void hold(List<String> cells) {
    held.add(cells);
    Arrays.setAll(widths, i -> Math.max(widths[i], width(cells.get(i))));
  }

  private void release() {
    if (!held.isEmpty()) {
      held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
      held.forEach(this::line);
      held.clear();
    }
  }

  private void line(List<String> cells) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
      line.add(headings.get(i).numeric() ? padding + cells.get(i) : cells.get(i) + padding);
    }
    out.println(line.toString().stripTrailing());
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}

package dev.coppice.cli;

import dev.coppice.planner.tree.Lists;
import java.io.PrintWriter;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180 quoting under a header line. NULL is nothing, and the empty string is two quotes. */
final class CsvPrinter implements RowPrinter {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]");

  private final PrintWriter out;

  CsvPrinter(List<Heading> headings, PrintWriter out) {
    this.out = out;
    out.println(String.join(",", Lists.map(headings, heading -> quote(heading.label()))));
  }

  @Override
  public void print(List<@Nullable Object> row) {
    StringJoiner line = new StringJoiner(",");
    for (Object value : row) {
      line.add(value == null ? "" : quote(value.toString()));
    }
    out.println(line);
  }

  private static String quote(String text) {
    return text.isEmpty() || NEEDS_QUOTES.matcher(text).find()
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }
}

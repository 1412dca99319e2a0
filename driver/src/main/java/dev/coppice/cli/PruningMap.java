package dev.coppice.cli;

import static java.util.stream.Collectors.joining;

import dev.coppice.planner.tree.Lists;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Help.Ansi;

/**
 * Draws what became of each partition of a scan, with the first key down and the second across.
 * Where a key has many values, neighbours share a cell.
 */
final class PruningMap {
  private static final int MAX_ROWS = 24;
  private static final int MAX_COLUMNS = 31;
  private static final int MAX_LINE = 96;
  private static final int MAX_LABEL = 10;

  private static final Comparator<String> NUMBERS_THEN_TEXT =
      Comparator.comparing(
              (String value) ->
                  value.matches("-?\\d{1,18}") ? Long.parseLong(value) : Long.MAX_VALUE)
          .thenComparing(Comparator.naturalOrder());

  /** What a cell shows. One that covers several partitions shows the last that any of them has. */
  private enum Mark {
    NONE(' ', "reset", ""),
    STATIC('.', "faint", "pruned statically"),
    DYNAMIC('d', "blue", "pruned dynamically"),
    STATISTICS('s', "yellow", "skipped by statistics"),
    READ('#', "bold,green", "read"),
    PARTLY_READ('+', "green", "partly read");

    private final char sign;
    private final String style;
    private final String meaning;

    Mark(char sign, String style, String meaning) {
      this.sign = sign;
      this.style = style;
      this.meaning = meaning;
    }

    Mark with(Mark other) {
      if (this != NONE && (this == READ) != (other == READ)) {
        return PARTLY_READ;
      }
      return compareTo(other) > 0 ? this : other;
    }

    String paint() {
      return this == NONE ? " " : Ansi.AUTO.string("@|" + style + " " + sign + "|@");
    }
  }

  private record Leaf(String down, String across, Mark mark) {}

  /** A key's values in order, so many to a cell. */
  private record Axis(List<String> values, int step) {
    static Axis of(List<Leaf> leaves, Function<Leaf, String> key, int maxCells) {
      List<String> values = leaves.stream().map(key).distinct().sorted(NUMBERS_THEN_TEXT).toList();
      return new Axis(values, (values.size() + maxCells - 1) / maxCells);
    }

    int cells() {
      return (values.size() + step - 1) / step;
    }

    int cell(String value) {
      return Collections.binarySearch(values, value, NUMBERS_THEN_TEXT) / step;
    }

    String label(int cell) {
      return shorten(values.get(cell * step));
    }
  }

  private final List<String> keys = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();
  private final PrintWriter out;

  private PruningMap(PrintWriter out) {
    this.out = out;
  }

  static void drawLastQuery(Connection connection, PrintWriter out) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet scans =
            statement.executeQuery(
                "SELECT * FROM system.pruning_stats WHERE query_id = last_query_id()");
        PreparedStatement decisions =
            connection.prepareStatement(
                """
            SELECT "partition", decision FROM system.pruning_decisions
            WHERE query_id = last_query_id() AND scan_id = ?""")) {
      while (scans.next()) {
        PruningMap map = new PruningMap(out);
        map.summarize(scans);
        decisions.setInt(1, scans.getInt("scan_id"));
        try (ResultSet rows = decisions.executeQuery()) {
          while (rows.next()) {
            map.add(rows.getString(1), Mark.valueOf(rows.getString(2).toUpperCase(Locale.ROOT)));
          }
        }
        map.draw();
      }
    }
  }

  private void summarize(ResultSet scan) throws SQLException {
    String table = TablePrinter.escapeControls(scan.getString("table_name"));
    out.printf(
        "%n%s: %s of %s files read%n",
        table, count(scan, "files_read"), count(scan, "files_total"));
    if (scan.getLong("partitions_total") != 1) {
      out.printf(
          "  partitions: %s in all, %s pruned statically, %s pruned dynamically%n",
          count(scan, "partitions_total"),
          count(scan, "partitions_pruned_static"),
          count(scan, "partitions_pruned_dynamic"));
    }
    for (String column : List.of("static_filter", "dynamic_filter", "note")) {
      String text = scan.getString(column);
      if (text != null) {
        out.println("  " + column.replace('_', ' ') + ": " + TablePrinter.escapeControls(text));
      }
    }
  }

  private static String count(ResultSet scan, String column) throws SQLException {
    long count = scan.getLong(column);
    return scan.wasNull() ? "?" : String.format(Locale.ROOT, "%,d", count);
  }

  private void add(String partition, Mark mark) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    boolean first = leaves.isEmpty();
    for (String folder : partition.split("/", -1)) {
      String[] keyAndValue = folder.split("=", 2);
      if (keyAndValue.length == 2) {
        values.put(keyAndValue[0], keyAndValue[1].replace("__HIVE_DEFAULT_PARTITION__", "NULL"));
        if (first) {
          keys.add(keyAndValue[0]);
        }
      }
    }
    if (!keys.isEmpty()) {
      leaves.add(
          new Leaf(
              values.getOrDefault(keys.get(0), ""),
              keys.size() == 1 ? "" : values.getOrDefault(keys.get(1), ""),
              mark));
    }
  }

  private void draw() {
    if (leaves.isEmpty()) {
      return;
    }
    out.println();
    Set<Mark> shown = keys.size() == 1 ? drawStrip() : drawGrid();
    shown.remove(Mark.NONE);
    out.println();
    out.println(
        "  " + String.join("   ", Lists.map(shown, mark -> mark.paint() + " " + mark.meaning)));
  }

  private Set<Mark> drawGrid() {
    int width =
        leaves.stream().mapToInt(leaf -> shorten(leaf.across()).length()).max().orElse(0) + 1;
    Axis down = Axis.of(leaves, Leaf::down, MAX_ROWS);
    Axis across = Axis.of(leaves, Leaf::across, Math.min(MAX_COLUMNS, MAX_LINE / width));
    Mark[] cells =
        fill(
            down.cells() * across.cells(),
            leaf -> down.cell(leaf.down()) * across.cells() + across.cell(leaf.across()));
    String corner = shorten(keys.get(0)) + " \\ " + shorten(keys.get(1));
    int margin = Math.max(corner.length(), MAX_LABEL);
    line(
        corner,
        margin,
        IntStream.range(0, across.cells())
            .mapToObj(across::label)
            .map(label -> " ".repeat(width - label.length()) + label));
    for (int row = 0; row < down.cells(); row++) {
      line(
          down.label(row),
          margin,
          Arrays.stream(cells, row * across.cells(), (row + 1) * across.cells())
              .map(mark -> " ".repeat(width - 1) + mark.paint()));
    }
    noteStep("row", down, 0);
    noteStep("column", across, 1);
    return EnumSet.copyOf(Arrays.asList(cells));
  }

  /** With one key, the values run on from line to line. */
  private Set<Mark> drawStrip() {
    Axis axis = Axis.of(leaves, Leaf::down, MAX_ROWS * MAX_COLUMNS);
    Mark[] cells = fill(axis.cells(), leaf -> axis.cell(leaf.down()));
    int perLine = (cells.length + MAX_ROWS - 1) / MAX_ROWS;
    line(shorten(keys.get(0)), MAX_LABEL, Stream.empty());
    for (int first = 0; first < cells.length; first += perLine) {
      line(
          axis.label(first),
          MAX_LABEL,
          Arrays.stream(cells, first, Math.min(cells.length, first + perLine))
              .map(mark -> " " + mark.paint()));
    }
    noteStep("cell", axis, 0);
    return EnumSet.copyOf(Arrays.asList(cells));
  }

  private Mark[] fill(int count, Function<Leaf, Integer> cellOf) {
    Mark[] cells = new Mark[count];
    Arrays.fill(cells, Mark.NONE);
    for (Leaf leaf : leaves) {
      int cell = cellOf.apply(leaf);
      cells[cell] = cells[cell].with(leaf.mark());
    }
    return cells;
  }

  private void line(String label, int margin, Stream<String> cells) {
    out.println(
        ("  " + label + " ".repeat(margin - label.length()) + cells.collect(joining()))
            .stripTrailing());
  }

  private void noteStep(String unit, Axis axis, int key) {
    if (axis.step() > 1) {
      out.println(
          "  Each "
              + unit
              + " covers "
              + axis.step()
              + " values of "
              + shorten(keys.get(key))
              + ".");
    }
  }

  private static String shorten(String label) {
    String text = TablePrinter.escapeControls(label);
    return text.length() <= MAX_LABEL ? text : text.substring(0, MAX_LABEL - 1) + "~";
  }
}

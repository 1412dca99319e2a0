package dev.coppice.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. Nested values stay nested; NaN and the infinities become strings. */
final class JsonPrinter implements RowPrinter {
  private final List<String> keys = new ArrayList<>();
  private final PrintWriter out;
  private @Nullable ResultSetMetaData columns;

  JsonPrinter(List<Heading> headings, PrintWriter out) {
    this.out = out;
    for (Heading heading : headings) {
      // Most readers of JSON keep only one of two equal keys.
      String key = heading.label();
      for (int copy = 2; keys.contains(key); copy++) {
        key = heading.label() + "_" + copy;
      }
      keys.add(key);
    }
  }

  @Override
  public @Nullable Object read(ResultSet rows, int column) throws SQLException {
    if (columns == null) {
      columns = rows.getMetaData();
    }
    return switch (columns.getColumnType(column)) {
      case Types.ARRAY -> rows.getObject(column, List.class);
      case Types.OTHER ->
          columns.getColumnTypeName(column).startsWith("INTERVAL")
              ? rows.getString(column)
              : rows.getObject(column, Map.class);
      case Types.DATE, Types.TIME, Types.TIMESTAMP -> rows.getString(column);
      default -> rows.getObject(column);
    };
  }

  @Override
  public void print(List<@Nullable Object> row) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i < keys.size(); i++) {
      object.add(quote(keys.get(i)) + ":" + json(row.get(i)));
    }
    out.println(object);
  }

  private static String json(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(JsonPrinter::json).collect(joining(",", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> quote(text(entry.getKey())) + ":" + json(entry.getValue()))
          .collect(joining(",", "{", "}"));
    }
    boolean bare =
        value == null
            || value instanceof Boolean
            || (value instanceof Number number && Double.isFinite(number.doubleValue()));
    return bare ? text(value) : quote(text(value));
  }

  private static String text(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return new String(bytes, StandardCharsets.UTF_8);
    }
    return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
  }

  private static String quote(String text) {
    return '"'
        + TablePrinter.escapeControls(text.replace("\\", "\\\\").replace("\"", "\\\""))
        + '"';
  }
}

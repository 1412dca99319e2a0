package dev.coppice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The queries that must give the same rows wherever they run. */
public final class RetailQueries {
  private static final Pattern QUERY = Pattern.compile("(?m)^-- (\\w+)(?: floor=\\d+)?\\R([^;]+);");

  private RetailQueries() {}

  /** Returns each query's text by its name. */
  public static Map<String, String> all() {
    return from("/retail.sql");
  }

  /** Reads another file of named queries. */
  public static Map<String, String> from(String resource) {
    try (InputStream text = RetailQueries.class.getResourceAsStream(resource)) {
      Map<String, String> queries = new LinkedHashMap<>();
      Matcher query = QUERY.matcher(new String(text.readAllBytes(), UTF_8));
      while (query.find()) {
        queries.put(query.group(1), query.group(2));
      }
      return queries;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the rows as sorted text. Doubles are rounded, as a sum depends on its order. */
  public static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(
              result.getObject(column) instanceof Double real
                  ? String.format(Locale.ROOT, "%.9g", real)
                  : result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows.stream().sorted().toList();
    }
  }
}

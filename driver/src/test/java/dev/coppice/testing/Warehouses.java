package dev.coppice.testing;

import dev.coppice.testdata.warehouse.SalesWarehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The warehouses that tests share, and short ways to query them. */
public final class Warehouses {
  private static Path sample;

  private Warehouses() {}

  /** Returns the sales warehouse with seven sales a day, written once for all tests. */
  public static synchronized Path sample() {
    if (sample == null) {
      sample = SalesWarehouse.atScale(0.001).write(emptyFolder("sample"), (done, total) -> {});
    }
    return sample;
  }

  public static String sampleUrl() {
    return url(sample());
  }

  public static String url(Path location) {
    return "jdbc:coppice:" + location.toAbsolutePath() + "?time_zone=UTC";
  }

  /** Returns an empty folder under the build's own, which stays there to be looked at. */
  public static Path emptyFolder(String name) {
    Path folder = Path.of("target", "warehouses", name).toAbsolutePath();
    try (Stream<Path> old = Files.walk(Files.createDirectories(folder))) {
      for (Path path : old.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a query, and gives its rows as {@link #rows(ResultSet)} does. */
  public static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  /** Reads and closes a result. Each row is a line, with " | " between its values. */
  public static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int column = 1; column <= width; column++) {
          String value = result.getString(column);
          row.add(
              value == null ? "NULL" : value.isEmpty() ? "(empty)" : value.replace("\n", "\\n"));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}

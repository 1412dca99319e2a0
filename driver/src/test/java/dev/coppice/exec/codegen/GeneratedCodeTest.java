package dev.coppice.exec.codegen;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.Warehouses;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GeneratedCodeTest {
  @Test
  void sourceDependsOnTheShapeAlone() throws SQLException {
    String query =
        "SELECT (id + %d) * 2 AS \"%s\" FROM range(10) WHERE id < 5 OR CAST(id AS STRING) = '%s'";
    String source = source(query.formatted(123456, "first", "\"; System.exit(1); //"));
    assertThat(source)
        .contains("extends dev.coppice.exec.codegen.Loop")
        .doesNotContain("123456", "first", "System.exit");
    assertThat(source(query.formatted(2, "second", "other"))).isEqualTo(source);
  }

  @Test
  void computesASharedSubexpressionOnce() throws SQLException {
    String source = source("SELECT id * id + 1, id * id + 2 FROM range(10)");
    assertThat(source.substring(source.indexOf("runWithNulls"))).containsOnlyOnce("multiplyExact");
  }

  @Test
  void splitsWhatWouldBeTooLongForOneMethod() throws SQLException {
    String columns =
        IntStream.range(0, 200).mapToObj(i -> "id * " + i + " + 1").collect(joining(", "));
    assertThat(
            source("SELECT " + columns + " FROM range(10)")
                .lines()
                .filter(line -> line.contains("class ")))
        .hasSizeGreaterThan(5);
    try (Connection connection =
        DriverManager.getConnection(Warehouses.sampleUrl() + "&codegen=always")) {
      assertThat(Warehouses.rows(connection, "SELECT " + columns + " FROM range(2, 3)").get(0))
          .endsWith("399");
    }
  }

  private static String source(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(Warehouses.sampleUrl())) {
      return Warehouses.rows(connection, "EXPLAIN CODEGEN " + query).stream()
          .dropWhile(line -> !line.startsWith("== Generated"))
          .filter(line -> !line.startsWith("=="))
          .collect(joining("\n"));
    }
  }
}

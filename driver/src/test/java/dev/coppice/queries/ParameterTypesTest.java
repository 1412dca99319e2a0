package dev.coppice.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.Warehouses;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is known of a statement before its parameters are bound. */
class ParameterTypesTest {
  @Test
  void aParameterTakesTheTypeOfItsPlace() throws SQLException {
    String sql =
        """
        SELECT CAST(? AS DATE), n * ?, CASE WHEN ? THEN ? ELSE s END
        FROM VALUES (1, 'a') t(n, s)
        WHERE ? < n AND s LIKE ? AND n BETWEEN ? AND 5 AND s IN (?, 'b') AND ? IN (SELECT id FROM range(?))
        LIMIT ? OFFSET ?""";
    try (Connection connection = DriverManager.getConnection(Warehouses.sampleUrl());
        PreparedStatement statement = connection.prepareStatement(sql)) {
      ParameterMetaData parameters = statement.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= parameters.getParameterCount(); i++) {
        types.add(parameters.getParameterTypeName(i));
      }
      assertThat(String.join(" ", types))
          .isEqualTo("DATE INT BOOLEAN STRING INT STRING INT STRING BIGINT BIGINT BIGINT BIGINT");
      assertThat(statement.getMetaData().getColumnTypeName(2)).isEqualTo("INT");
    }
  }

  @Test
  void aBoundNumberIsNeverAPosition() throws SQLException {
    try (Connection connection = DriverManager.getConnection(Warehouses.sampleUrl());
        PreparedStatement statement =
            connection.prepareStatement("SELECT -id FROM range(3) ORDER BY ?, id LIMIT ?")) {
      statement.setInt(1, 1);
      statement.setString(2, "2");
      assertThat(Warehouses.rows(statement.executeQuery())).containsExactly("0", "-1");
    }
  }

  @Test
  void aPlainColumnKeepsItsOriginThroughAliases() throws SQLException {
    String sql =
        "WITH c AS (SELECT year AS y FROM sales) SELECT t.y AS z, y + 1, count(*) FROM c t GROUP BY y";
    try (Connection connection = DriverManager.getConnection(Warehouses.sampleUrl());
        PreparedStatement statement = connection.prepareStatement(sql)) {
      ResultSetMetaData columns = statement.getMetaData();
      assertThat(
              List.of(columns.getSchemaName(1), columns.getTableName(1), columns.getColumnLabel(1)))
          .containsExactly("main", "sales", "z");
      assertThat(
              List.of(
                  columns.getTableName(2), columns.getColumnLabel(2), columns.getColumnLabel(3)))
          .containsExactly("", "(y + 1)", "count(1)");
    }
  }
}

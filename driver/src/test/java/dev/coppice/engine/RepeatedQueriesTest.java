package dev.coppice.engine;

import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.coppice.testdata.parquet.ParquetFile;
import dev.coppice.testing.Warehouses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A query that is sent again reuses its plan, and answers as if it hadn't. */
class RepeatedQueriesTest {
  private static final String IDS = "SELECT id FROM t WHERE month > 1 ORDER BY id";

  @TempDir Path folder;
  private Connection connection;
  private Instant planned;

  @BeforeEach
  void connect() throws Exception {
    write("t/year=2024/month=1/a", 1);
    write("t/year=2024/month=2/a", 2);
    write("t/year=2024/month=3/a", 3);
    write("other.db/t/month=9/a", 9);
    Thread.sleep(70); // Nothing is cached until the file system's clock has moved on.
    connection = DriverManager.getConnection("jdbc:coppice:" + folder);
    planned = Instant.now();
    assertThat(rows(IDS)).containsExactly("2", "3");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void theRulesRunOnceButEveryRunIsReported() throws SQLException {
    String rules = "SELECT rule, micros FROM system.rules WHERE query_id = last_query_id()";
    List<String> first = rows(rules);
    assertThat(rows(IDS)).containsExactly("2", "3");
    assumeTrue(planned.isAfter(Instant.now().truncatedTo(MINUTES)), "A plan ends with its minute");
    assertThat(rows(rules)).isNotEmpty().isEqualTo(first);
    assertThat(rows("SELECT files_read FROM system.pruning_stats")).containsExactly("2", "2");
  }

  @Test
  void filesComeAndGo() throws Exception {
    write("t/year=2024/month=4/a", 4);
    assertThat(rows(IDS)).containsExactly("2", "3", "4");
    Files.delete(folder.resolve("t/year=2024/month=2/a"));
    assertThat(rows(IDS)).containsExactly("3", "4");
  }

  @Test
  void aColumnArrives() throws SQLException {
    String all = "SELECT * FROM t WHERE month = 3 ORDER BY id";
    assertThat(rows(all)).containsExactly("3 | 2024 | 3");
    ParquetFile.of("required int32 id; required int32 extra;")
        .row(4, 40)
        .write(folder.resolve("t/year=2024/month=3/b"));
    assertThat(rows(all)).containsExactly("3 | NULL | 2024 | 3", "4 | 40 | 2024 | 3");
  }

  @Test
  void theTableGoes() throws Exception {
    Files.move(folder.resolve("t"), folder.resolve("u"));
    assertThatThrownBy(() -> rows(IDS)).hasMessageContaining("There is no table or view t");
  }

  @Test
  void theSessionChanges() throws SQLException {
    execute("USE other");
    assertThat(rows(IDS)).containsExactly("9");
    execute("CREATE TEMPORARY VIEW t AS SELECT 5 id, 5 month");
    assertThat(rows(IDS)).containsExactly("5");
    execute("CREATE OR REPLACE TEMPORARY VIEW t AS SELECT 6 id, 6 month");
    assertThat(rows(IDS)).containsExactly("6");
  }

  @Test
  void aTableTakesOverAViewsQualifiedName() throws SQLException {
    execute("CREATE TEMPORARY VIEW v AS SELECT 5 id");
    assertThat(rows("SELECT id FROM main.v")).containsExactly("5");
    write("v/a", 8);
    assertThat(rows("SELECT id FROM main.v")).containsExactly("8");
  }

  @Test
  void parametersAndRowLimitsChange() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("SELECT id FROM t WHERE month >= ? ORDER BY id")) {
      statement.setInt(1, 3);
      assertThat(Warehouses.rows(statement.executeQuery())).containsExactly("3");
      statement.setInt(1, 2);
      statement.setMaxRows(1);
      assertThat(Warehouses.rows(statement.executeQuery())).containsExactly("2");
      statement.setMaxRows(0);
      assertThat(Warehouses.rows(statement.executeQuery())).containsExactly("2", "3");
    }
  }

  @Test
  void timeAndChanceMoveOn() throws Exception {
    for (String value : List.of("now()", "TIMESTAMP 'now'", "uuid()", "rand()")) {
      String sql = "SELECT " + value + " FROM t WHERE month = 1";
      List<String> first = rows(sql);
      Thread.sleep(20);
      assertThat(rows(sql)).as(value).isNotEqualTo(first);
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aRegularExpressionAnswersToTheRunThatItIsIn() throws SQLException {
    String endless = "SELECT count(*) FROM t WHERE repeat('a', 60) || id RLIKE '(.*a){30}b'";
    for (int run = 0; run < 2; run++) {
      try (Statement statement = connection.createStatement()) {
        statement.setQueryTimeout(1 + run);
        assertThatThrownBy(() -> statement.executeQuery(endless))
            .hasMessageContaining((1 + run) + " s");
      }
    }
  }

  private void write(String path, int id) {
    ParquetFile.of("required int32 id;").row(id).write(folder.resolve(path));
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private List<String> rows(String sql) throws SQLException {
    return Warehouses.rows(connection, sql);
  }
}

package dev.coppice.cluster;

import static dev.coppice.cluster.RetailQueries.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.coppice.testdata.parquet.ParquetFile;
import dev.coppice.testdata.warehouse.SalesWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every remote file system must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
abstract class RemoteStorageContract {
  @TempDir static Path folder;

  /** Connects to a folder of the server. */
  abstract Connection connect(String location) throws SQLException;

  abstract void put(String path, byte[] bytes) throws IOException;

  abstract void delete(String path) throws IOException;

  static Path writeRetail() {
    return SalesWarehouse.atScale(0.001).write(folder.resolve("retail"), (done, total) -> {});
  }

  /** Returns a Parquet file whose ids count up from the first. */
  static byte[] ids(int first, int count) throws IOException {
    return bytes(ParquetFile.of("required int32 id;").rows(count, row -> List.of(first + row)));
  }

  static byte[] bytes(ParquetFile file) throws IOException {
    Path path = Files.createTempDirectory(folder, "file").resolve("data");
    file.write(path);
    return Files.readAllBytes(path);
  }

  static List<String> lastScan(Connection connection, String columns) throws SQLException {
    return rows(
        connection,
        "SELECT " + columns + " FROM system.pruning_stats WHERE query_id = last_query_id()");
  }

  @TestFactory
  Stream<DynamicTest> givesTheRowsOfLocalFiles() throws SQLException {
    Connection local = DriverManager.getConnection("jdbc:coppice:" + folder.resolve("retail"));
    Connection remote = connect("retail");
    String pruning = "table_name, partitions_total, partitions_read, files_total, bytes_total";
    return RetailQueries.all().entrySet().stream()
        .map(
            query ->
                dynamicTest(
                    query.getKey(),
                    () -> {
                      assertThat(rows(remote, query.getValue()))
                          .isEqualTo(rows(local, query.getValue()));
                      assertThat(lastScan(remote, pruning))
                          .isNotEmpty()
                          .isEqualTo(lastScan(local, pruning));
                    }))
        .onClose(
            () -> {
              try {
                local.close();
                remote.close();
              } catch (SQLException e) {
                throw new AssertionError(e);
              }
            });
  }

  @Test
  void seesFilesAddedReplacedAndRemoved() throws Exception {
    put("fresh/t/k=1/a", ids(1, 1));
    try (Connection connection = connect("fresh")) {
      assertThat(rows(connection, "SELECT * FROM t")).containsExactly("1 | 1");
      put("fresh/t/k=1/a", ids(2, 1));
      put("fresh/t/k=2/a", ids(3, 1));
      assertThat(rows(connection, "SELECT * FROM t")).containsExactly("2 | 1", "3 | 2");
      delete("fresh/t/k=1/a");
      assertThat(rows(connection, "SELECT * FROM t")).containsExactly("3 | 2");
    }
  }

  @Test
  void readsKeysWithEscapesAndSigns() throws Exception {
    put("names/t/k=a b+c/a", ids(1, 1));
    put("names/t/k=10%3A30%2F%25/a", ids(2, 1));
    put("names/t/k=é/a", ids(3, 1));
    try (Connection connection = connect("names")) {
      assertThat(rows(connection, "SELECT * FROM t"))
          .containsExactly("1 | a b+c", "2 | 10:30/%", "3 | é");
    }
  }

  @Test
  void readsRowGroupsTooLargeToFetchAtOnce() throws Exception {
    put(
        "large/t/a",
        bytes(
            ParquetFile.of("required int64 id; required int64 twice;")
                .codec("UNCOMPRESSED")
                .rowGroupRows(600_000)
                .rows(1_800_000, row -> List.of((long) row, 2L * row))));
    try (Connection connection = connect("large")) {
      assertThat(rows(connection, "SELECT sum(id), sum(twice) FROM t"))
          .containsExactly("1619999100000 | 3239998200000");
      assertThat(rows(connection, "SELECT twice FROM t WHERE id = 700000"))
          .containsExactly("1400000");
      assertThat(lastScan(connection, "bytes_read < bytes_total / 8")).containsExactly("true");
    }
  }

  @Test
  void failsIfAFileIsReplacedUnderAQuery() throws Exception {
    byte[] before = ids(0, 20_000);
    for (int k = 0; k < 30; k++) {
      put("replaced/t/k=" + k + "/a", before);
    }
    try (Connection connection = connect("replaced");
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = 1");
      ResultSet result = statement.executeQuery("SELECT id FROM t");
      put("replaced/t/k=29/a", ids(1, 20_000));
      assertThatThrownBy(
              () -> {
                while (result.next()) {
                  assertThat(result.getInt(1)).isLessThan(20_000);
                }
              })
          .hasMessageContaining("k=29/a was changed");
    }
  }

  @Test
  void namesAMissingFolder() {
    assertThatThrownBy(() -> connect("nowhere"))
        .hasMessageContaining("/nowhere: there is no such folder")
        .hasFieldOrPropertyWithValue("SQLState", "08001");
  }

  @Test
  void leavesNoThreadOfItsOwn() throws Exception {
    try (Connection connection = connect("retail")) {
      assertThat(rows(connection, "SELECT sale_id FROM sales LIMIT 500")).hasSize(500);
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("coppice-request")) {
        // An idle thread would give up by itself only later than this.
        thread.join(8_000);
        assertThat(thread.isAlive()).isFalse();
      }
    }
  }
}

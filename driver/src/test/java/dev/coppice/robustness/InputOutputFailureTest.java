package dev.coppice.robustness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.coppice.testdata.parquet.ParquetFile;
import dev.coppice.testing.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fails each read, and each spill write, of a query in turn. It gets an SQLException, nothing
 * leaks, and the next query works.
 */
class InputOutputFailureTest {
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

  /** No spilled batch is shorter, so stepping by this much stops within every write. */
  private static final int SHORTEST_WRITE = 16;

  @TempDir Path warehouse;
  @TempDir Path spills;

  static List<String> queries() {
    return List.of(
        "SELECT id, count(*) FROM t GROUP BY id",
        "SELECT a.id, b.k FROM t a JOIN t b USING (id)",
        "SELECT id, rank() OVER (ORDER BY id DESC) FROM t ORDER BY id");
  }

  @BeforeEach
  void writeTable() throws IOException {
    for (int key = 0; key < 3; key++) {
      int first = 4 * key;
      Path file =
          ParquetFile.of("required int32 id;")
              .rows(4, row -> List.of(first + row))
              .rowGroupRows(2)
              .write(warehouse.resolve("t/k=" + key + "/part-0.parquet"));
      // A new file is sampled for its schema again, and a failure there is passed over by design.
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void eachReadFails(String query) throws Exception {
    String url =
        "jdbc:coppice:failing://"
            + warehouse.toUri().getPath()
            + "?hadoop.fs.failing.impl="
            + FailingFileSystem.class.getName();
    try (Connection connection = DriverManager.getConnection(url)) {
      List<String> expected = Warehouses.rows(connection, query);
      int failures = 0;
      for (; ; failures++) {
        FailingFileSystem.READS_BEFORE_FAILURE.set(failures);
        SQLException failure = failureOf(connection, query, expected);
        if (FailingFileSystem.READS_BEFORE_FAILURE.getAndSet(-1) >= 0) {
          break;
        }
        assertThat((Throwable) failure)
            .hasMessageContaining("part-0.parquet")
            .hasMessageContaining("injected failure");
        assertRecovers(connection, query, expected);
      }
      assertThat(failures).isGreaterThanOrEqualTo(3);
    }
  }

  /**
   * The disk really fills: the operating system is told how large this process's files may grow.
   */
  @ParameterizedTest
  @MethodSource("queries")
  void eachSpillWriteFails(String query) throws Exception {
    assumeTrue(Files.isExecutable(PRLIMIT));
    try (Connection connection =
        DriverManager.getConnection(
            Warehouses.url(warehouse) + "&threads=1&memory_limit=1B&temp_directory=" + spills)) {
      List<String> expected = Warehouses.rows(connection, query);
      long spilled =
          Long.parseLong(
              Warehouses.rows(
                      connection,
                      "SELECT spilled_bytes FROM system.queries WHERE query_id = last_query_id()")
                  .get(0));
      assertThat(spilled).isPositive();
      limitFileSize("unlimited");
      for (long room = 0; room < spilled; room += SHORTEST_WRITE) {
        SQLException failure;
        try {
          limitFileSize(String.valueOf(room));
          failure = failureOf(connection, query, expected);
        } finally {
          limitFileSize("unlimited");
        }
        assertThat((Throwable) failure).hasMessageContaining("temp_directory");
        assertThat(failure.getSQLState()).startsWith("53");
        assertRecovers(connection, query, expected);
      }
    }
  }

  private void assertRecovers(Connection connection, String query, List<String> expected)
      throws Exception {
    Resources.assertAllReleased(spills);
    assertThat(Warehouses.rows(connection, query)).containsExactlyInAnyOrderElementsOf(expected);
  }

  private static SQLException failureOf(
      Connection connection, String query, List<String> expected) {
    try {
      assertThat(Warehouses.rows(connection, query)).containsExactlyInAnyOrderElementsOf(expected);
      return null;
    } catch (SQLException e) {
      return e;
    }
  }

  private static void limitFileSize(String bytes) throws Exception {
    Process prlimit =
        new ProcessBuilder(
                PRLIMIT.toString(),
                "--pid",
                String.valueOf(ProcessHandle.current().pid()),
                "--fsize=" + bytes + ":")
            .start();
    assertThat(prlimit.waitFor()).isZero();
    prlimit.destroy();
  }
}

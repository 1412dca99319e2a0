package dev.coppice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testdata.parquet.Damage;
import dev.coppice.testdata.parquet.RandomFile;
import dev.coppice.testing.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damages valid files at random: a query must give rows, or an error that isn't our own fault. */
class DamagedFilesTest {
  private static final int FILES = Integer.getInteger("damage.files", 300);
  private static final int FILES_PER_ORIGINAL = 30;
  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM t",
          "SELECT * FROM t WHERE id IN (20, 90)",
          "SELECT * FROM t WHERE id % 7 = 0",
          "SELECT count(*), count(c0) FROM t");

  @TempDir Path folder;

  @Test
  void givesOnlyRowsOrSqlExceptions() throws IOException, SQLException {
    Random random = new Random(Long.getLong("damage.seed", 1));
    Path file = folder.resolve("t/part-0.parquet");
    Map<String, Integer> outcomes = new TreeMap<>();
    byte[] original = {};
    try (Connection connection = DriverManager.getConnection(Warehouses.url(folder))) {
      for (int i = 0; i < FILES; i++) {
        if (i % FILES_PER_ORIGINAL == 0) {
          RandomFile sound = RandomFile.of(random, 200);
          original = Files.readAllBytes(sound.file().write(file));
          assertThat(Warehouses.rows(connection, "SELECT * FROM t")).hasSameSizeAs(sound.rows());
        }
        Files.write(file, Damage.inflict(original, random));
        outcomes.merge(outcome(connection, QUERIES.get(i % QUERIES.size()), i), 1, Integer::sum);
      }
    }
    System.out.println("Outcomes of " + FILES + " damaged files: " + outcomes);
    assertThat(outcomes).containsKeys("rows", "58030");
  }

  private static String outcome(Connection connection, String sql, int number) {
    try {
      Warehouses.rows(connection, sql);
      return "rows";
    } catch (SQLException e) {
      String state = e.getSQLState();
      // A flipped bit may also rename a column, change its type or put a value out of range.
      if (!state.matches("(58|54|42|22).*")
          || (state.startsWith("5") && !e.getMessage().contains("part-0.parquet"))) {
        throw new AssertionError("File " + number + " failed with " + state, e);
      }
      return state;
    }
  }
}

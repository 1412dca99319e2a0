package dev.coppice.exec.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.Warehouses;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the paths that only long runs, large pages and large tables take, beside DuckDB. */
final class ShortcutsAgreeWithDuckDbTest {
  private static Path folder;
  private static Connection duckDb;

  @BeforeAll
  static void writeTables() throws SQLException {
    folder = Warehouses.emptyFolder("shortcuts");
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    duckDb = DriverManager.getConnection("jdbc:duckdb:", offline);
    write(
        "facts",
        """
        SELECT i id, nullif(i // 5000, 3)::INT run, 'tag-' || nullif(i // 7000 % 9, 4) tag,
          (i // 9000 * 0.25)::DOUBLE rate, (hash(i, 1) % 10)::INT digit,
          CASE WHEN hash(i, 2) % 8 = 0 THEN 'code-' || hash(i, 3) % 3000 END code,
          CASE WHEN i % 1000 > 0 THEN (hash(i, 4) % 400000)::INT - 50000 END customer,
          CASE WHEN i < 690000 THEN (hash(i, 4) % 400000)::BIGINT ELSE i * i END drifting,
          (nullif(hash(i, 6) % 9000, 0) % 7 / 4)::DOUBLE weight,
          md5(i::TEXT)[:12] note, ((hash(i, 5) % 50000)::INT * 0.01)::DECIMAL(12, 2) amount
        FROM range(700000) t(i)""");
    write(
        "runs",
        "SELECT nullif(i * 2, 20)::INT run, 'kind-' || nullif(i % 4, 0) kind FROM range(90) t(i)");
    write(
        "customers",
        """
        SELECT i::INT customer, 'town-' || nullif(i % 40, 7) town, 'band-' || i // 3000 band
        FROM range(20000) t(i)""");
  }

  private static void write(String name, String query) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("CREATE TABLE " + name + " AS " + query);
      String target = folder.resolve(name + ".parquet").toString().replace("'", "''");
      statement.execute("COPY " + name + " TO '" + target + "'");
    }
  }

  @AfterAll
  static void closeDuckDb() throws SQLException {
    duckDb.close();
  }

  @Test
  void runsOfOneValue() throws SQLException {
    assertAgreement(
        "SELECT run, tag, count(*), sum(amount), sum(run), max(rate) FROM facts GROUP BY run, tag",
        "SELECT tag, count(run), sum(run * digit) FROM facts WHERE digit < 8 GROUP BY tag",
        "SELECT id, run, tag, rate FROM facts WHERE code = 'code-7'",
        "SELECT count(*), min(id), max(id) FROM facts WHERE run % 7 = 2 AND upper(tag) <> 'TAG-1'");
  }

  @Test
  void joinsOfWholeBatches() throws SQLException {
    for (String type : List.of("INNER", "LEFT", "RIGHT", "FULL")) {
      assertAgreement(
          "SELECT f.run, r.run, kind, count(*), sum(amount) FROM facts f %s JOIN runs r ON f.run = r.run GROUP BY 1, 2, 3"
              .formatted(type));
    }
    for (String test :
        List.of(
            "run IN (SELECT run % 30 FROM runs)",
            "run NOT IN (SELECT run FROM runs WHERE run > 30)",
            "(run IN (SELECT run FROM runs)) IS NULL",
            "EXISTS (SELECT 1 FROM runs r WHERE r.run = f.run AND r.run > f.digit * 9)")) {
      assertAgreement("SELECT run, count(*) FROM facts f WHERE " + test + " GROUP BY run");
    }
  }

  @Test
  void keysInDictionaries() throws SQLException {
    assertAgreement(
        "SELECT code, count(*) FROM facts GROUP BY code",
        "SELECT digit, weight, count(*), sum(digit * weight) FROM facts WHERE weight > 0.3 GROUP BY 1, 2",
        "SELECT count(*), min(n), max(n) FROM (SELECT count(*) n FROM facts GROUP BY substr(note, 1, 4))",
        "SELECT count(*), sum(amount) FROM facts WHERE code LIKE '%-77%'",
        "SELECT town, band, sum(amount) FROM facts LEFT JOIN customers USING (customer) GROUP BY 1, 2",
        "SELECT kind, count(*) FROM facts LEFT JOIN runs r ON substr(code, 6) = r.run::STRING GROUP BY 1");
  }

  @Test
  void nestedValuesInRunsAndDictionaries() throws SQLException {
    write(
        "nested",
        "SELECT id, [digit, run, 7] numbers, {'digit': digit, 'tag': tag} pair FROM facts WHERE id < 60000");
    assertAgreement(
        "SELECT pair.tag, pair.digit, count(*), sum(element) FROM (SELECT pair, CASE WHEN array_contains(numbers, 3) THEN 1 END element FROM nested) GROUP BY 1, 2");
  }

  @Test
  void sizesThatAFilterDropsAreNeverBuilt() throws SQLException {
    write(
        "sizes",
        "SELECT (CASE WHEN i % 7 = 0 THEN 900000000 + i % 500 ELSE i % 5 END)::INT n FROM range(20000) t(i)");
    assertAgreement("SELECT sum(length(repeat('x', n))) FROM sizes WHERE n < 10");
  }

  @Test
  void manyDenseGroups() throws SQLException {
    for (String key : List.of("customer", "drifting", "id")) {
      assertAgreement(
          """
          SELECT n, count(*), count(k), sum(k), sum(total * (k %% 97)), min(least), max(least)
          FROM (SELECT %s k, count(*) n, sum(amount) total, min(code) least FROM facts GROUP BY 1)
          GROUP BY n"""
              .formatted(key));
    }
  }

  @Test
  void textOutlivesTheScanThatReadIt() throws SQLException {
    assertAgreement(
        """
        SELECT a.id, a.note, b.note FROM facts a JOIN facts b ON a.id = b.id + 1
        WHERE a.id % 9973 = 0 AND b.note < '8'""");
  }

  private static void assertAgreement(String... queries) throws SQLException {
    for (String sql : queries) {
      List<String> expected = Warehouses.rows(duckDb, sql).stream().sorted().toList();
      for (String settings : List.of("threads=1", "threads=3&codegen=always")) {
        try (Connection coppice =
            DriverManager.getConnection(Warehouses.url(folder) + "&" + settings)) {
          assertThat(Warehouses.rows(coppice, sql).stream().sorted().toList())
              .as("%s under %s", sql, settings)
              .isEqualTo(expected);
        }
      }
    }
  }
}

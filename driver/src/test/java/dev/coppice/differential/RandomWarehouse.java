package dev.coppice.differential;

import static java.util.stream.Collectors.joining;

import dev.coppice.planner.tree.Lists;
import dev.coppice.testdata.parquet.ParquetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Three small tables with the same columns, each partitioned and cut into files at random, and the
 * same rows in DuckDB.
 */
final class RandomWarehouse {
  static final List<String> TABLES = List.of("t0", "t1", "t2");
  static final List<String> WORDS = List.of("", "a", "ab", "b", "b c", "é");

  private static final List<String> COLUMNS = List.of("id", "a", "b", "c", "s", "d");
  private static final List<String> PARQUET_TYPES =
      List.of("int32 id", "int32 a", "int32 b", "int64 c", "binary s (STRING)", "int32 d (DATE)");

  private final Random random;

  RandomWarehouse(Random random) {
    this.random = random;
  }

  static LocalDate date(Random random) {
    return LocalDate.of(2023, 12, 29).plusDays(random.nextInt(6));
  }

  void write(Path folder, Connection duckdb) throws IOException, SQLException {
    for (String table : TABLES) {
      List<List<Object>> rows = rows(1 + random.nextInt(random.nextBoolean() ? 8 : 60));
      writeParquet(folder.resolve(table), rows);
      try (Statement statement = duckdb.createStatement()) {
        statement.execute(
            "CREATE OR REPLACE TABLE "
                + table
                + " (id INT, a INT, b INT, c BIGINT, s VARCHAR, d DATE)");
        statement.execute(
            "INSERT INTO "
                + table
                + " VALUES "
                + rows.stream().map(RandomWarehouse::tuple).collect(joining(", ")));
      }
    }
  }

  /**
   * The first row has no NULL and no empty word, so every key has a value to take its type from.
   */
  private List<List<Object>> rows(int count) {
    List<List<Object>> rows = new ArrayList<>();
    int nullsInTen = random.nextInt(4);
    for (int id = 0; id < count; id++) {
      List<Object> row =
          Arrays.asList(
              id,
              random.nextInt(5),
              random.nextInt(7) - 2,
              (long) (id / 4 + random.nextInt(2)),
              id == 0 ? "a" : WORDS.get(random.nextInt(WORDS.size())),
              date(random));
      for (int column = 1; id > 0 && column < row.size(); column++) {
        row.set(column, random.nextInt(10) < nullsInTen ? null : row.get(column));
      }
      rows.add(row);
    }
    return rows;
  }

  private void writeParquet(Path table, List<List<Object>> rows) throws IOException {
    List<Integer> candidates = new ArrayList<>(List.of(1, 2, 4, 5));
    Collections.shuffle(candidates, random);
    List<Integer> keys = candidates.subList(0, random.nextInt(4));
    List<Integer> stored =
        IntStream.range(0, COLUMNS.size())
            .filter(column -> !keys.contains(column))
            .boxed()
            .toList();
    String schema =
        stored.stream()
            .map(column -> "optional " + PARQUET_TYPES.get(column) + ";")
            .collect(joining());
    Map<Path, List<List<Object>>> files = new TreeMap<>();
    for (List<Object> row : rows) {
      files
          .computeIfAbsent(
              folder(table, keys, row).resolve("part-" + random.nextInt(2) + ".parquet"),
              file -> new ArrayList<>())
          .add(Lists.map(stored, row::get));
    }
    // A partition may hold a file with no rows, or no file at all.
    files.putIfAbsent(folder(table, keys, rows(2).get(1)).resolve("part-9.parquet"), List.of());
    Files.createDirectories(folder(table, keys, rows(2).get(1)));
    files.forEach(
        (file, contents) ->
            ParquetFile.of(schema)
                .rows(contents)
                .rowGroupRows(1 + random.nextInt(12))
                .pageRows(1 + random.nextInt(6))
                .dictionary(random.nextBoolean())
                .write(file));
  }

  private static Path folder(Path table, List<Integer> keys, List<Object> row) {
    Path folder = table;
    for (int key : keys) {
      folder =
          folder.resolve(
              COLUMNS.get(key)
                  + "="
                  + (row.get(key) == null
                      ? "__HIVE_DEFAULT_PARTITION__"
                      : row.get(key).toString().replace("é", "%C3%A9")));
    }
    return folder;
  }

  private static String tuple(List<Object> row) {
    return row.stream()
        .map(
            value ->
                value == null
                    ? "NULL"
                    : value instanceof Number ? value.toString() : "'" + value + "'")
        .collect(joining(", ", "(", ")"));
  }
}

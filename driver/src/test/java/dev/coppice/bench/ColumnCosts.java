package dev.coppice.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * What a row costs one thread, once the JIT compiler has finished. The same rows are stored with
 * Snappy and without, so the difference is the codec's and the rest is Coppice's.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ColumnCosts.ROWS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
public class ColumnCosts {
  static final int ROWS = 2_000_000;

  @Param({"snappy", "uncompressed"})
  public String codec;

  @Param("")
  public String warehouse;

  private Connection connection;

  /** Copies some sales into a table for each codec, and measures. */
  static void print(Path retail, Path warehouse) throws Exception {
    Files.createDirectories(warehouse);
    try (Connection duckdb = Engines.duckdb(List.of(retail.resolve("sales")));
        Statement sql = duckdb.createStatement()) {
      for (String codec : new String[] {"snappy", "uncompressed"}) {
        String file = warehouse.resolve(codec + ".parquet").toString().replace("'", "''");
        sql.execute(
            "COPY (FROM sales LIMIT %d) TO '%s' (COMPRESSION %s)".formatted(ROWS, file, codec));
      }
    }
    new Runner(
            new OptionsBuilder()
                .include(ColumnCosts.class.getName())
                .param("warehouse", warehouse.toString())
                .shouldFailOnError(true)
                .build())
        .run();
  }

  @Setup
  public void connect() throws SQLException {
    connection = Engines.coppice(Path.of(warehouse), "threads=1");
  }

  @TearDown
  public void close() throws SQLException {
    connection.close();
  }

  @Benchmark
  public Object plainDecimals() throws SQLException {
    return ask("SELECT sum(amount) FROM " + codec);
  }

  @Benchmark
  public Object dictionaryIntegers() throws SQLException {
    return ask("SELECT sum(quantity) FROM " + codec);
  }

  @Benchmark
  public Object groupsOfText() throws SQLException {
    return ask("SELECT count(*) FROM " + codec + " GROUP BY channel");
  }

  @Benchmark
  public Object searchInText() throws SQLException {
    return ask("SELECT count(*), sum(amount) FROM " + codec + " WHERE coupon LIKE '%-77%'");
  }

  private Object ask(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getObject(1);
    }
  }
}

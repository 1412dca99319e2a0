package dev.coppice.robustness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testdata.parquet.ParquetFile;
import dev.coppice.testing.Warehouses;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Many connections query a table while a writer adds and replaces its partitions, and some queries
 * are cancelled. Every answer is whole and fresh, and nothing grows. {@code -Dsoak.seconds} sets
 * how long it runs.
 */
class SoakTest {
  private static final int CONNECTIONS = 32;
  private static final int PARTITIONS = 60;
  private static final int ROWS = 500;
  private static final long HEAP_SLACK = 64 << 20;

  /**
   * Each gives, for the partitions from one key to another: the key, its rows, a sum that is zero,
   * and the least and greatest version.
   */
  private static final List<String> QUERIES =
      List.of(
          "SELECT k, count(*), sum(v), min(version), max(version) FROM t WHERE k >= %d AND k < %d GROUP BY k",
          "SELECT k, count(*), sum(v), min(version), max(version) FROM t JOIN range(%d, %d) r ON k = r.id GROUP BY k",
          "SELECT k, count(DISTINCT v), sum(v), min(version), max(version) FROM t WHERE k IN (SELECT id FROM range(%d, %d)) GROUP BY k",
          "SELECT k, max(n), sum(v), min(version), max(version) FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY v) AS n FROM t) WHERE k >= %d AND k < %d GROUP BY k");

  @TempDir Path warehouse;
  @TempDir Path spills;

  /** The latest version of each partition that is in place, or zero before its first. */
  private final AtomicIntegerArray published = new AtomicIntegerArray(PARTITIONS);

  private final Map<String, LongAdder> outcomes = new ConcurrentHashMap<>();

  @Test
  void answersStayWholeAndNothingGrows() throws Exception {
    int seconds = Integer.getInteger("soak.seconds", 10);
    publish(0);
    soak(Math.max(2, seconds / 10));
    long heapBefore = liveHeap();
    int threadsBefore = Thread.activeCount();
    soak(seconds);
    long heapAfter = liveHeap();
    System.out.printf("%s, heap %d to %d MB%n", outcomes, heapBefore >> 20, heapAfter >> 20);
    assertThat(outcomes).containsKey("answered");
    assertThat(heapAfter).isLessThan(heapBefore + HEAP_SLACK);
    assertThat(Thread.activeCount()).isLessThanOrEqualTo(threadsBefore);
    Resources.assertAllReleased(spills);
  }

  private void soak(int seconds) throws Exception {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    ExecutorService clients = Executors.newFixedThreadPool(CONNECTIONS);
    ScheduledExecutorService canceller = Executors.newSingleThreadScheduledExecutor();
    try {
      List<Future<?>> running = new ArrayList<>();
      for (int seed = 0; seed < CONNECTIONS; seed++) {
        Random random = new Random(seed);
        running.add(clients.submit(() -> queryUntil(end, random, canceller)));
      }
      Random random = new Random(seconds);
      while (System.nanoTime() < end) {
        publish(random.nextInt(PARTITIONS));
        Thread.sleep(random.nextInt(100));
      }
      for (Future<?> client : running) {
        client.get();
      }
    } finally {
      clients.shutdownNow();
      canceller.shutdownNow();
      assertThat(clients.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }
  }

  private void publish(int key) throws IOException {
    int version = published.get(key) + 1;
    Path folder = warehouse.resolve("t/k=" + key);
    Path hidden =
        ParquetFile.of("required int32 v; required int32 version;")
            .rows(ROWS, row -> List.of(2 * row + 1 - ROWS, version))
            .rowGroupRows(ROWS / 4)
            .write(folder.resolve(".next"));
    Files.move(hidden, folder.resolve("part-0.parquet"), StandardCopyOption.ATOMIC_MOVE);
    published.set(key, version);
  }

  private Void queryUntil(long end, Random random, ScheduledExecutorService canceller)
      throws SQLException {
    String url =
        Warehouses.url(warehouse)
            + "&temp_directory="
            + spills
            + (random.nextInt(4) == 0 ? "&memory_limit=64KB" : "");
    try (Connection connection = DriverManager.getConnection(url)) {
      while (System.nanoTime() < end) {
        try (Statement statement = connection.createStatement()) {
          boolean cancels = random.nextInt(4) == 0;
          if (cancels) {
            var unused =
                canceller.schedule(
                    () -> cancel(statement), random.nextInt(5000), TimeUnit.MICROSECONDS);
          }
          outcomes
              .computeIfAbsent(query(statement, random, cancels), outcome -> new LongAdder())
              .increment();
        }
      }
    }
    return null;
  }

  private static Void cancel(Statement statement) throws SQLException {
    statement.cancel();
    return null;
  }

  private String query(Statement statement, Random random, boolean mayBeCancelled)
      throws SQLException {
    int from = random.nextInt(PARTITIONS);
    int to = Math.min(PARTITIONS, from + 1 + random.nextInt(12));
    int[] known = IntStream.range(0, PARTITIONS).map(published::get).toArray();
    int[] seen = new int[PARTITIONS];
    try {
      for (String row :
          Warehouses.rows(
              statement.executeQuery(
                  QUERIES.get(random.nextInt(QUERIES.size())).formatted(from, to)))) {
        int[] values = Arrays.stream(row.split(" \\| ")).mapToInt(Integer::parseInt).toArray();
        assertThat(values).containsExactly(values[0], ROWS, 0, values[3], values[3]);
        assertThat(values[0]).isBetween(from, to - 1);
        seen[values[0]] = values[3];
      }
    } catch (SQLException e) {
      if (mayBeCancelled && e.getSQLState().equals("57014")) {
        return "cancelled";
      }
      assertThat(e.getMessage()).contains("part-0.parquet", "changed");
      return "replaced while read";
    }
    for (int key = from; key < to; key++) {
      assertThat(seen[key]).as("the version of k=" + key).isGreaterThanOrEqualTo(known[key]);
    }
    return "answered";
  }

  /** Also gives the threads that were told to end the time to do so. */
  private static long liveHeap() throws InterruptedException {
    Thread.sleep(500);
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}

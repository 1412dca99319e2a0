package dev.coppice.cluster;

import dev.coppice.testdata.parquet.ParquetFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Locale;

/** Scans 100 files on S3 with 30 ms added to each request, to show how well requests overlap. */
public final class LatencyBenchmark {
  private static final int FILES = 100;
  private static final int DELAY_MILLIS = Integer.getInteger("delay", 30);
  private static final int WARM_UP_ROUNDS = Integer.getInteger("warmUp", 5);
  private static final int ROUNDS = Integer.getInteger("rounds", 3);
  private static final String SQL = "SELECT sum(amount), count(*) FROM t WHERE id % 10 < 9";

  private LatencyBenchmark() {}

  /** Takes a folder for the files and the server's data. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory(Path.of(arguments[0]), "latency").toAbsolutePath();
    for (int k = 0; k < FILES; k++) {
      ParquetFile.of("required int32 id; required int64 amount;")
          .rows(10_000, row -> List.of(row, 7L * row))
          .write(folder.resolve("files/t/k=" + k + "/part-0.parquet"));
    }
    try (S3Server server = new S3Server(folder.resolve("s3"))) {
      server.upload(folder.resolve("files"), "files");
      for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        // Through a new proxy, no listing and no footer is cached.
        try (Proxy proxy = new Proxy(server.port());
            Connection connection =
                DriverManager.getConnection(
                    "jdbc:coppice:s3a://" + S3Server.BUCKET + "/files",
                    S3Server.settings(proxy.port()))) {
          proxy.delayEach(DELAY_MILLIS);
          for (String kind : List.of("first query", "next query")) {
            String result = measure(connection, proxy);
            if (round >= 0) {
              System.out.println(kind + ": " + result);
            }
          }
        }
      }
    }
  }

  private static String measure(Connection connection, Proxy proxy) throws Exception {
    proxy.takeRequests();
    long start = System.nanoTime();
    RetailQueries.rows(connection, SQL);
    double millis = (System.nanoTime() - start) / 1e6;
    int requests = proxy.takeRequests().size();
    return String.format(
        Locale.ROOT,
        "%.0f ms for %d requests, %.0f%% of the %d ms that they would take in turn",
        millis,
        requests,
        100 * millis / (requests * DELAY_MILLIS),
        requests * DELAY_MILLIS);
  }
}

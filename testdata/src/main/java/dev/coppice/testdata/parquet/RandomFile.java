package dev.coppice.testdata.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.coppice.testdata.parquet.RandomColumn.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A file with a random schema, values and layout. Its first column, {@code id}, numbers the rows.
 *
 * @param rows what a reader should find: integers, unscaled decimals, days and microseconds as Long
 *     (or BigInteger beyond it), Double, byte[] for strings, and List for all that is nested
 */
public record RandomFile(ParquetFile file, List<List<?>> rows) {
  private static final List<String> CODECS =
      List.of("UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW");

  public static RandomFile of(Random random, int maxRows) {
    AtomicLong nextId = new AtomicLong();
    List<RandomColumn> columns = new ArrayList<>();
    columns.add(
        new RandomColumn(
            "required int64 id;", () -> new Value(nextId.get(), nextId.getAndIncrement())));
    for (int i = random.nextInt(5); i >= 0; i--) {
      columns.add(RandomColumn.of(random, "c" + i, 3));
    }
    ParquetFile file =
        ParquetFile.of(columns.stream().map(RandomColumn::declaration).collect(joining()));
    List<List<?>> rows = new ArrayList<>();
    for (int left = 1 + random.nextInt(maxRows); left > 0; left--) {
      Value row = Value.listOf(columns.stream().map(column -> column.values().get()).toList());
      file.rows(List.of((List<?>) requireNonNull(row.written())));
      rows.add((List<?>) requireNonNull(row.read()));
    }
    chooseLayout(random, file, rows.size());
    return new RandomFile(file, rows);
  }

  private static void chooseLayout(Random random, ParquetFile file, int rows) {
    int dictionaryBytes = random.nextBoolean() ? 1 << 20 : 64 + random.nextInt(500);
    int pageBytes = random.nextBoolean() ? 1 << 20 : 64 + random.nextInt(2000);
    boolean splitsStreams = random.nextInt(4) == 0;
    boolean hasChecksums = random.nextInt(3) == 0;
    file.codec(CODECS.get(random.nextInt(CODECS.size())))
        .dictionary(random.nextInt(3) > 0)
        .pageRows(1 + rows / (1 + random.nextInt(random.nextBoolean() ? 2 : 40)))
        .rowGroupRows(1 + rows / (1 + random.nextInt(3)))
        .with(writer -> writer.withDictionaryPageSize(dictionaryBytes).withPageSize(pageBytes))
        .with(writer -> writer.withByteStreamSplitEncoding(splitsStreams))
        .with(writer -> writer.withPageWriteChecksumEnabled(hasChecksums));
    if (random.nextBoolean()) {
      file.version2();
    }
    if (random.nextBoolean()) {
      file.with(
          writer ->
              writer.withBloomFilterEnabled(true).withMaxBloomFilterBytes(maxBloomBytes(rows)));
    }
  }

  private static int maxBloomBytes(int rows) {
    return Integer.highestOneBit(32 + 8 * rows);
  }
}

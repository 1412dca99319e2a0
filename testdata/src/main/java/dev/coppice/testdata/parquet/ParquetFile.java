package dev.coppice.testdata.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file to write. {@link Rows} says which Java values fit which columns.
 *
 * <pre>{@code
 * ParquetFile.of("required int32 id; optional binary name (STRING);")
 *     .row(1, "one")
 *     .row(2, null)
 *     .write(folder.resolve("year=2024/part-0.parquet"));
 * }</pre>
 */
public final class ParquetFile {
  private final MessageType schema;
  private final List<List<?>> rows = new ArrayList<>();
  private final List<Consumer<ExampleParquetWriter.Builder>> options = new ArrayList<>();

  public ParquetFile(MessageType schema) {
    this.schema = schema;
  }

  /** Takes the fields in Parquet's schema notation, without {@code message name { }}. */
  public static ParquetFile of(String fields) {
    return new ParquetFile(MessageTypeParser.parseMessageType("message row {" + fields + "}"));
  }

  public ParquetFile row(@Nullable Object... values) {
    rows.add(Arrays.asList(values));
    return this;
  }

  public ParquetFile rows(List<? extends List<?>> more) {
    rows.addAll(more);
    return this;
  }

  /** Adds the rows that the function makes of 0 to {@code count - 1}. */
  public ParquetFile rows(int count, IntFunction<List<?>> row) {
    return rows(IntStream.range(0, count).mapToObj(row).toList());
  }

  /** Takes UNCOMPRESSED, which is the default, SNAPPY, GZIP, ZSTD or LZ4_RAW. */
  public ParquetFile codec(String name) {
    return with(writer -> writer.withCompressionCodec(CompressionCodecName.valueOf(name)));
  }

  public ParquetFile pageRows(int count) {
    return with(writer -> writer.withPageRowCountLimit(count).withMinRowCountForPageSizeCheck(1));
  }

  public ParquetFile rowGroupRows(int count) {
    return with(writer -> writer.withRowGroupRowCountLimit(count));
  }

  /** Writes version 2 data pages, with the delta encodings where there is no dictionary. */
  public ParquetFile version2() {
    return with(writer -> writer.withWriterVersion(WriterVersion.PARQUET_2_0));
  }

  public ParquetFile dictionary(boolean enabled) {
    return with(writer -> writer.withDictionaryEncoding(enabled));
  }

  public ParquetFile bloomFilter(String column) {
    return with(
        writer -> writer.withBloomFilterEnabled(column, true).withBloomFilterNDV(column, 10_000));
  }

  public ParquetFile metadata(Map<String, String> entries) {
    return with(writer -> writer.withExtraMetaData(entries));
  }

  /** Sets any other option of the writer. */
  public ParquetFile with(Consumer<ExampleParquetWriter.Builder> option) {
    options.add(option);
    return this;
  }

  /** Writes or replaces the file, makes its folders, and returns its path. */
  public Path write(Path path) {
    ExampleParquetWriter.Builder builder =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withConf(new PlainParquetConfiguration())
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withType(schema);
    options.forEach(option -> option.accept(builder));
    try {
      Files.createDirectories(path.toAbsolutePath().getParent());
      try (ParquetWriter<Group> writer = builder.build()) {
        for (List<?> row : rows) {
          writer.write(Rows.toGroup(schema, row));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return path;
  }
}

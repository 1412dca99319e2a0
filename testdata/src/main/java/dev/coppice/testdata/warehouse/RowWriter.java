package dev.coppice.testdata.warehouse;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/** Hands flat rows to parquet-hadoop value by value, with no object for a row. */
final class RowWriter extends WriteSupport<RowWriter.RowSource> {
  private final MessageType schema;
  private final String[] names;
  private @Nullable RecordConsumer consumer;
  private int row;
  private int column;

  /** Adds one row's values, in the order of the schema. */
  interface RowSource {
    void addRow(int row, RowWriter values);
  }

  private RowWriter(MessageType schema) {
    this.schema = schema;
    this.names = schema.getPaths().stream().map(path -> path[0]).toArray(String[]::new);
  }

  /** Writes or replaces the one file of a folder. The fields are in Parquet's schema notation. */
  static void writeFile(Path folder, String fields, int rows, RowSource source) {
    RowWriter values =
        new RowWriter(MessageTypeParser.parseMessageType("message row {" + fields + "}"));
    try {
      Files.createDirectories(folder);
      try (ParquetWriter<RowSource> writer =
          new Builder(folder.resolve("part-0.parquet"), values)
              .withConf(new PlainParquetConfiguration())
              .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
              .withCompressionCodec(CompressionCodecName.SNAPPY)
              .withRowGroupRowCountLimit(1 << 17)
              .build()) {
        for (int i = 0; i < rows; i++) {
          writer.write(source);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  RowWriter addInt(int value) {
    startField().addInteger(value);
    return endField();
  }

  RowWriter addLong(long value) {
    startField().addLong(value);
    return endField();
  }

  RowWriter addDouble(double value) {
    startField().addDouble(value);
    return endField();
  }

  RowWriter addString(@Nullable String value) {
    if (value == null) {
      column++;
      return this;
    }
    startField().addBinary(Binary.fromConstantByteArray(value.getBytes(StandardCharsets.UTF_8)));
    return endField();
  }

  @Override
  @SuppressWarnings("deprecation") // Deprecated, but abstract.
  public WriteContext init(Configuration configuration) {
    return new WriteContext(schema, Map.of());
  }

  @Override
  public WriteContext init(ParquetConfiguration configuration) {
    return new WriteContext(schema, Map.of());
  }

  @Override
  public void prepareForWrite(RecordConsumer rowGroup) {
    consumer = rowGroup;
  }

  @Override
  public void write(RowSource source) {
    requireNonNull(consumer).startMessage();
    column = 0;
    source.addRow(row++, this);
    consumer.endMessage();
  }

  private RecordConsumer startField() {
    requireNonNull(consumer).startField(names[column], column);
    return consumer;
  }

  private RowWriter endField() {
    requireNonNull(consumer).endField(names[column], column);
    column++;
    return this;
  }

  private static final class Builder extends ParquetWriter.Builder<RowSource, Builder> {
    private final RowWriter values;

    Builder(Path file, RowWriter values) {
      super(new LocalOutputFile(file));
      this.values = values;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, but abstract.
    protected WriteSupport<RowSource> getWriteSupport(Configuration configuration) {
      return values;
    }

    @Override
    protected WriteSupport<RowSource> getWriteSupport(ParquetConfiguration configuration) {
      return values;
    }
  }
}

package dev.coppice.system;

import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.Batch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A small table, built row by row from Java values. */
public final class MemoryTable {
  private static final long MICROS_IN_SECOND = 1_000_000;

  private final List<Field> columns;
  private final List<Batch> batches = new ArrayList<>();
  private final List<List<@Nullable Object>> pending = new ArrayList<>();

  public MemoryTable(List<Field> columns) {
    this.columns = columns;
  }

  /** Takes columns as {@link #fields} reads them. */
  public MemoryTable(String columns) {
    this(fields(columns));
  }

  /** Reads columns such as {@code name, size BIGINT}. One with no type is a STRING. */
  static List<Field> fields(String columns) {
    List<Field> fields = new ArrayList<>();
    for (String column : columns.split(",", -1)) {
      String[] words = column.strip().split(" ", -1);
      fields.add(
          new Field(words[0], words.length > 1 ? SimpleType.valueOf(words[1]) : SimpleType.STRING));
    }
    return fields;
  }

  /** Returns the microseconds since 1970, rounded down. */
  public static long micros(Instant instant) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), MICROS_IN_SECOND), instant.getNano() / 1000);
  }

  /** Adds a row of strings, integers, booleans, instants and {@link Boxed} values. */
  public MemoryTable add(@Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<>(values.length);
    for (Object value : values) {
      row.add(box(value));
    }
    pending.add(row);
    if (pending.size() == Batch.DEFAULT_SIZE) {
      flush();
    }
    return this;
  }

  private static @Nullable Object box(@Nullable Object value) {
    if (value instanceof String text) {
      return Bytes.of(text);
    }
    if (value instanceof Integer number) {
      return number.longValue();
    }
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    return value instanceof Instant instant ? Long.valueOf(micros(instant)) : value;
  }

  private void flush() {
    if (!pending.isEmpty()) {
      batches.add(Batch.ofRows(Lists.map(columns, Field::type), pending));
      pending.clear();
    }
  }

  public List<Field> columns() {
    return columns;
  }

  /** Returns the rows, in batches that are never empty. */
  public List<Batch> batches() {
    flush();
    return batches;
  }
}

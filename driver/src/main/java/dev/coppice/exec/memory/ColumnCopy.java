package dev.coppice.exec.memory;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.Layout;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Fills a flat vector of a known size: every stretch is first announced, and then appended. */
final class ColumnCopy {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  private final Layout layout;
  private final int size;
  private final @Nullable VectorBuilder builder;
  private final long[] longs;
  private final double[] doubles;
  private final int[] starts;
  private final int[] lengths;
  private byte[] data = {};
  private boolean @Nullable [] nulls;
  private long expectedBytes;
  private int usedBytes;
  private int filled;

  ColumnCopy(DataType type, int size) {
    this.layout = type.layout();
    this.size = size;
    builder = type.isNested() || layout == Layout.WIDE ? VectorBuilder.of(type) : null;
    longs = new long[layout == Layout.LONG ? size : 0];
    doubles = new double[layout == Layout.DOUBLE ? size : 0];
    starts = new int[layout == Layout.BYTES ? size : 0];
    lengths = new int[starts.length];
  }

  void expect(Vector source, int from, int to) {
    if (source.flat() instanceof BytesVector text) {
      for (int row = from; row < to; row++) {
        int position = source.position(row);
        expectedBytes += text.isNull(position) ? 0 : text.lengths()[position];
      }
    }
  }

  void append(Vector source, int from, int to) {
    if (builder != null) {
      if (from == 0 && to == source.size()) {
        builder.appendAll(source);
      } else {
        for (int row = from; row < to; row++) {
          builder.append(source, row);
        }
      }
      return;
    }
    if (source.mayHaveNulls()) {
      appendNulls(source, from, to);
    }
    FlatVector flat = source.flat();
    if (flat instanceof BytesVector text) {
      appendText(source, text, from, to);
    } else if (source instanceof LongVector vector) {
      System.arraycopy(vector.values(), from, longs, filled, to - from);
    } else if (source instanceof DoubleVector vector) {
      System.arraycopy(vector.values(), from, doubles, filled, to - from);
    } else if (flat instanceof LongVector vector) {
      for (int row = from; row < to; row++) {
        longs[filled + row - from] = vector.values()[source.position(row)];
      }
    } else {
      for (int row = from; row < to; row++) {
        doubles[filled + row - from] = source.getDouble(row);
      }
    }
    filled += to - from;
  }

  private void appendNulls(Vector source, int from, int to) {
    FlatVector flat = source.flat();
    for (int row = from; row < to; row++) {
      if (flat.isNull(source.position(row))) {
        nulls = nulls == null ? new boolean[size] : nulls;
        nulls[filled + row - from] = true;
      }
    }
  }

  private void appendText(Vector source, BytesVector text, int from, int to) {
    if (data.length < expectedBytes) {
      if (expectedBytes > MAX_BYTES) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "One column of text in memory can't exceed 2 GB. Lower memory_limit, so that it spills");
      }
      data = new byte[(int) expectedBytes];
    }
    for (int row = from; row < to; row++) {
      int position = source.position(row);
      if (!text.isNull(position)) {
        int length = text.lengths()[position];
        System.arraycopy(text.data(), text.starts()[position], data, usedBytes, length);
        starts[filled + row - from] = usedBytes;
        lengths[filled + row - from] = length;
        usedBytes += length;
      }
    }
  }

  FlatVector build() {
    if (builder != null) {
      return builder.build();
    }
    return switch (layout) {
      case LONG -> new LongVector(size, longs, nulls);
      case DOUBLE -> new DoubleVector(size, doubles, nulls);
      default -> new BytesVector(size, data, starts, lengths, nulls);
    };
  }
}

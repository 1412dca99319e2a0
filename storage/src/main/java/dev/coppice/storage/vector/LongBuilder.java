package dev.coppice.storage.vector;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongVector}, or a {@link WideVector} once a decimal overflows a long. */
public final class LongBuilder extends VectorBuilder {
  private long[] values = {};
  private long @Nullable [] highs;

  public void appendLong(long value) {
    int row = claim(1);
    values[row] = value;
    if (highs != null) {
      highs[row] = value >> 63;
    }
  }

  public void appendWide(long high, long low) {
    appendLong(low);
    if (high != low >> 63) {
      if (highs == null) {
        highs = Arrays.stream(values).map(value -> value >> 63).toArray();
      }
      highs[size() - 1] = high;
    }
  }

  @Override
  public void appendAll(Vector source) {
    if (highs != null || !(source.flat() instanceof LongVector flat)) {
      super.appendAll(source);
      return;
    }
    int count = source.size();
    int first = claim(count);
    long[] from = flat.values();
    if (source instanceof DictionaryVector coded) {
      int[] ids = coded.ids();
      for (int row = 0; row < count; row++) {
        values[first + row] = from[ids[row]];
      }
    } else if (source instanceof ConstantVector) {
      Arrays.fill(values, first, first + count, from[0]);
    } else {
      System.arraycopy(from, 0, values, first, count);
    }
    copyNulls(source, first);
  }

  @Override
  public FlatVector build() {
    return highs == null
        ? new LongVector(size(), values, nulls())
        : new WideVector(size(), highs, values, nulls());
  }

  @Override
  public void reset() {
    super.reset();
    highs = null;
  }

  @Override
  public long retainedBytes() {
    return values.length * (highs == null ? 9L : 17L);
  }

  @Override
  void unbox(Object value) {
    if (value instanceof BigInteger wide) {
      appendWide(wide.shiftRight(Long.SIZE).longValue(), wide.longValue());
    } else {
      appendLong((Long) value);
    }
  }

  @Override
  void copy(FlatVector source, int row) {
    appendWide(source.getHigh(row), source.getLong(row));
  }

  @Override
  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
    if (highs != null) {
      highs = Arrays.copyOf(highs, capacity);
    }
  }
}

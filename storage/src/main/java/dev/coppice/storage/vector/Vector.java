package dev.coppice.storage.vector;

import dev.coppice.storage.type.Boxed;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column. The per-row getters work on every form; a hot loop takes the arrays of
 * a {@link FlatVector} instead. A NULL row's slot holds anything, and arrays may be longer than the
 * vector. Nobody but its maker writes to a vector's arrays.
 */
public abstract sealed class Vector permits FlatVector, ConstantVector, DictionaryVector {
  private final int size;

  Vector(int size) {
    this.size = size;
  }

  public final int size() {
    return size;
  }

  /** False promises that no row is NULL. */
  public abstract boolean mayHaveNulls();

  /**
   * Returns the vector that holds the values: this one, unless it is a constant or a dictionary.
   */
  public abstract FlatVector flat();

  /** Returns where a row's value is in {@link #flat}. */
  public abstract int position(int row);

  public boolean isNull(int row) {
    return flat().isNull(position(row));
  }

  /** Returns the value, or the low half of a wide decimal. */
  public long getLong(int row) {
    return flat().getLong(position(row));
  }

  /** Returns the high half of a decimal. */
  public long getHigh(int row) {
    return flat().getHigh(position(row));
  }

  public double getDouble(int row) {
    return ((DoubleVector) flat()).values()[position(row)];
  }

  /** Decodes a STRING. */
  public final String getString(int row) {
    BytesVector bytes = (BytesVector) flat();
    int position = position(row);
    return new String(
        bytes.data(), bytes.starts()[position], bytes.lengths()[position], StandardCharsets.UTF_8);
  }

  /** Returns a copy of the value as {@link Boxed} describes it. */
  public final @Nullable Object getBoxed(int row) {
    return isNull(row) ? null : flat().box(position(row));
  }
}

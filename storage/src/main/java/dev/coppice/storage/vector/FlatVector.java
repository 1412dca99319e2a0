package dev.coppice.storage.vector;

import org.jspecify.annotations.Nullable;

/** A vector with one slot for each row. */
public abstract sealed class FlatVector extends Vector
    permits LongVector, WideVector, DoubleVector, BytesVector, ArrayVector, StructVector {
  private final boolean @Nullable [] nulls;

  FlatVector(int size, boolean @Nullable [] nulls) {
    super(size);
    this.nulls = nulls;
  }

  /** Returns which rows are NULL, or null when none is. */
  public final boolean @Nullable [] nulls() {
    return nulls;
  }

  @Override
  public final boolean mayHaveNulls() {
    return nulls != null;
  }

  @Override
  public final boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  @Override
  public final FlatVector flat() {
    return this;
  }

  @Override
  public final int position(int row) {
    return row;
  }

  @Override
  public long getLong(int row) {
    throw new IllegalStateException(getClass().getSimpleName() + " holds no integers");
  }

  @Override
  public long getHigh(int row) {
    return getLong(row) >> 63;
  }

  abstract Object box(int row);
}

package dev.coppice.storage.vector;

import dev.coppice.storage.type.Layout;
import org.jspecify.annotations.Nullable;

/** Values of {@link Layout#LONG}, or wide decimals that all fit a long. */
public final class LongVector extends FlatVector {
  private final long[] values;

  public LongVector(int size, long[] values, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.values = values;
  }

  public long[] values() {
    return values;
  }

  @Override
  public long getLong(int row) {
    return values[row];
  }

  @Override
  Object box(int row) {
    return values[row];
  }
}

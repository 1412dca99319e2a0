package dev.coppice.storage.vector;

import dev.coppice.storage.type.Layout;
import org.jspecify.annotations.Nullable;

/** Values of {@link Layout#DOUBLE}. */
public final class DoubleVector extends FlatVector {
  private final double[] values;

  public DoubleVector(int size, double[] values, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.values = values;
  }

  public double[] values() {
    return values;
  }

  @Override
  Object box(int row) {
    return values[row];
  }
}

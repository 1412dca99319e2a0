package dev.coppice.storage.vector;

import java.util.Arrays;

/** Builds a {@link DoubleVector}. */
public final class DoubleBuilder extends VectorBuilder {
  private double[] values = {};

  public void appendDouble(double value) {
    int row = claim(1);
    values[row] = value;
  }

  @Override
  public DoubleVector build() {
    return new DoubleVector(size(), values, nulls());
  }

  @Override
  public long retainedBytes() {
    return values.length * 9L;
  }

  @Override
  void unbox(Object value) {
    appendDouble((Double) value);
  }

  @Override
  void copy(FlatVector source, int row) {
    appendDouble(source.getDouble(row));
  }

  @Override
  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }
}

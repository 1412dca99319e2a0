package dev.coppice.storage.vector;

import dev.coppice.storage.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Builds an {@link ArrayVector}: append to {@link #elements}, then call {@link #endArray}. */
public final class ArrayBuilder extends VectorBuilder {
  private final VectorBuilder elements;
  private int[] starts = {};
  private int[] lengths = {};
  private int nextStart;

  ArrayBuilder(DataType element) {
    elements = VectorBuilder.of(element);
  }

  public VectorBuilder elements() {
    return elements;
  }

  /** Makes one array of the elements appended since the last. */
  public void endArray() {
    int row = claim(1);
    starts[row] = nextStart;
    lengths[row] = elements.size() - nextStart;
    nextStart = elements.size();
  }

  @Override
  public ArrayVector build() {
    return new ArrayVector(size(), elements.build(), starts, lengths, nulls());
  }

  @Override
  public void reset() {
    super.reset();
    elements.reset();
    nextStart = 0;
  }

  @Override
  public long retainedBytes() {
    return elements.retainedBytes() + starts.length * 9L;
  }

  @Override
  void unbox(Object value) {
    ((List<?>) value).forEach(elements::appendBoxed);
    endArray();
  }

  @Override
  void copy(FlatVector source, int row) {
    ArrayVector arrays = (ArrayVector) source;
    for (int i = 0; i < arrays.lengths()[row]; i++) {
      elements.append(arrays.elements(), arrays.starts()[row] + i);
    }
    endArray();
  }

  @Override
  void resize(int capacity) {
    starts = Arrays.copyOf(starts, capacity);
    lengths = Arrays.copyOf(lengths, capacity);
  }
}

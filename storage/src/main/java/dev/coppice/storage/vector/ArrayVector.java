package dev.coppice.storage.vector;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Arrays or maps as stretches of one vector of elements. */
public final class ArrayVector extends FlatVector {
  private final Vector elements;
  private final int[] starts;
  private final int[] lengths;

  public ArrayVector(
      int size, Vector elements, int[] starts, int[] lengths, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.elements = elements;
    this.starts = starts;
    this.lengths = lengths;
  }

  public Vector elements() {
    return elements;
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  @Override
  Object box(int row) {
    return IntStream.range(starts[row], starts[row] + lengths[row])
        .mapToObj(elements::getBoxed)
        .toList();
  }
}

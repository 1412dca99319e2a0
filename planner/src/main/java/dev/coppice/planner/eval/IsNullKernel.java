package dev.coppice.planner.eval;

import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import java.util.Arrays;

/** Tests for NULL. */
final class IsNullKernel implements Kernel {
  private final Scratch result = new Scratch();

  @Override
  public FlatVector apply(Vector[] arguments, int size) {
    Vector value = arguments[0];
    boolean[] nulls = value.mayHaveNulls() ? value.flat().nulls() : null;
    long[] out = result.longs(size);
    if (nulls == null) {
      Arrays.fill(out, 0, size, 0);
    } else {
      for (int row = 0; row < size; row++) {
        out[row] = nulls[value.position(row)] ? 1 : 0;
      }
    }
    return new LongVector(size, out, null);
  }
}

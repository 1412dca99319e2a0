package dev.coppice.planner.eval;

import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;

/** Negates booleans. */
final class NotKernel implements Kernel {
  private final Scratch operand = new Scratch();
  private final Scratch result = new Scratch();

  @Override
  public FlatVector apply(Vector[] arguments, int size) {
    LongVector truths = (LongVector) operand.flatten(arguments[0]);
    long[] values = truths.values();
    long[] out = result.longs(size);
    for (int row = 0; row < size; row++) {
      out[row] = values[row] ^ 1;
    }
    return new LongVector(size, out, truths.nulls());
  }
}

package dev.coppice.planner.eval;

import dev.coppice.planner.function.Body;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;

/** One loop for each shape of body with one argument. None of them calls a body for a NULL. */
final class UnaryLoops {
  private UnaryLoops() {}

  static FlatVector apply(Body.LongToLong body, LongVector input, int size, Scratch result) {
    long[] values = input.values();
    long[] out = result.longs(size);
    for (int row = 0; row < size; row++) {
      out[row] = input.isNull(row) ? 0 : body.apply(values[row]);
    }
    return new LongVector(size, out, input.nulls());
  }

  static FlatVector apply(Body.LongToDouble body, LongVector input, int size, Scratch result) {
    long[] values = input.values();
    double[] out = result.doubles(size);
    for (int row = 0; row < size; row++) {
      out[row] = input.isNull(row) ? 0 : body.apply(values[row]);
    }
    return new DoubleVector(size, out, input.nulls());
  }

  static FlatVector apply(Body.DoubleToDouble body, DoubleVector input, int size, Scratch result) {
    double[] values = input.values();
    double[] out = result.doubles(size);
    for (int row = 0; row < size; row++) {
      out[row] = input.isNull(row) ? 0 : body.apply(values[row]);
    }
    return new DoubleVector(size, out, input.nulls());
  }

  static FlatVector apply(Body.DoubleToLong body, DoubleVector input, int size, Scratch result) {
    double[] values = input.values();
    long[] out = result.longs(size);
    for (int row = 0; row < size; row++) {
      out[row] = input.isNull(row) ? 0 : body.apply(values[row]);
    }
    return new LongVector(size, out, input.nulls());
  }

  static FlatVector apply(Body.BytesToLong body, BytesVector input, int size, Scratch result) {
    byte[] data = input.data();
    int[] starts = input.starts();
    int[] lengths = input.lengths();
    long[] out = result.longs(size);
    for (int row = 0; row < size; row++) {
      out[row] = input.isNull(row) ? 0 : body.apply(data, starts[row], starts[row] + lengths[row]);
    }
    return new LongVector(size, out, input.nulls());
  }
}

package dev.coppice.planner.eval;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.ScalarFunction;
import org.jspecify.annotations.Nullable;

/** The four operators on doubles, in loops that the JIT turns into vector instructions. */
final class DoubleLoops {
  private DoubleLoops() {}

  static void apply(
      Body.DoubleOperator operator,
      double[] a,
      double[] b,
      boolean @Nullable [] nulls,
      double[] out,
      int size) {
    switch (operator) {
      case ADD -> {
        for (int row = 0; row < size; row++) {
          out[row] = a[row] + b[row];
        }
      }
      case SUBTRACT -> {
        for (int row = 0; row < size; row++) {
          out[row] = a[row] - b[row];
        }
      }
      case MULTIPLY -> {
        for (int row = 0; row < size; row++) {
          out[row] = a[row] * b[row];
        }
      }
      case DIVIDE -> {
        rejectZeros(b, nulls, size);
        for (int row = 0; row < size; row++) {
          out[row] = a[row] / b[row];
        }
      }
    }
  }

  private static void rejectZeros(double[] divisors, boolean @Nullable [] nulls, int size) {
    for (int row = 0; row < size; row++) {
      if (divisors[row] == 0 && (nulls == null || !nulls[row])) {
        throw ScalarFunction.divisionByZero();
      }
    }
  }
}

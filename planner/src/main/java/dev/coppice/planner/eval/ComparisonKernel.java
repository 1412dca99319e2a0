package dev.coppice.planner.eval;

import static dev.coppice.planner.eval.BranchFree.isLess;
import static dev.coppice.planner.eval.BranchFree.isZero;

import dev.coppice.planner.expression.Comparison.Operator;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorOrder;
import dev.coppice.storage.vector.WideVector;
import java.util.Arrays;

/**
 * Compares two vectors. Numbers are compared by arithmetic alone, so no branch can be mispredicted.
 */
final class ComparisonKernel implements Kernel {
  private final boolean nullSafe;

  // Every operator is "equal" or "less", perhaps with its operands swapped or its answer inverted.
  private final boolean equality;
  private final boolean swapped;
  private final long inverted;

  private final Scratch first = new Scratch();
  private final Scratch second = new Scratch();
  private final Scratch result = new Scratch();

  ComparisonKernel(Operator operator) {
    nullSafe = operator == Operator.NOT_DISTINCT;
    equality = operator.isEquality() || operator == Operator.NOT_EQUAL;
    swapped = operator == Operator.GREATER || operator == Operator.LESS_OR_EQUAL;
    inverted =
        operator.isEquality() || operator == Operator.LESS || operator == Operator.GREATER ? 0 : 1;
  }

  @Override
  public FlatVector apply(Vector[] arguments, int size) {
    Vector left = arguments[swapped ? 1 : 0];
    Vector right = arguments[swapped ? 0 : 1];
    // A constant stays one slot, which a step of zero reads for every row.
    int leftStep = Scratch.isConstant(left) ? 0 : 1;
    int rightStep = leftStep == 1 && Scratch.isConstant(right) ? 0 : 1;
    FlatVector a = leftStep == 0 ? left.flat() : first.flatten(left);
    FlatVector b = rightStep == 0 ? right.flat() : second.flatten(right);
    boolean[] nulls = result.eitherNull(a, b, size);
    long[] out = result.longs(size);
    if (a instanceof LongVector x && b instanceof LongVector y) {
      compareLongs(x.values(), leftStep, y.values(), rightStep, out, size);
    } else if (a instanceof DoubleVector x && b instanceof DoubleVector y) {
      long[] leftKeys = orderKeys(x.values(), leftStep == 0 ? 1 : size, first);
      long[] rightKeys = orderKeys(y.values(), rightStep == 0 ? 1 : size, second);
      compareLongs(leftKeys, leftStep, rightKeys, rightStep, out, size);
    } else if (a instanceof BytesVector x && b instanceof BytesVector y) {
      for (int row = 0; row < size; row++) {
        if (nulls == null || !nulls[row]) {
          out[row] = (testBytes(x, row * leftStep, y, row * rightStep) ? 1 : 0) ^ inverted;
        }
      }
    } else {
      for (int row = 0; row < size; row++) {
        int order = compareOthers(a, row * leftStep, b, row * rightStep);
        out[row] = ((equality ? order == 0 : order < 0) ? 1 : 0) ^ inverted;
      }
    }
    if (!nullSafe || nulls == null) {
      return new LongVector(size, out, nulls);
    }
    for (int row = 0; row < size; row++) {
      if (nulls[row]) {
        out[row] = a.isNull(row) && b.isNull(row) ? 1 : 0;
      }
    }
    return new LongVector(size, out, null);
  }

  static long[] orderKeys(double[] values, int size, Scratch scratch) {
    long[] keys = scratch.longs(size);
    for (int row = 0; row < size; row++) {
      keys[row] = VectorOrder.sortable(values[row]);
    }
    return keys;
  }

  private void compareLongs(long[] a, int leftStep, long[] b, int rightStep, long[] out, int size) {
    if (equality && leftStep != rightStep) {
      equalTo(leftStep == 0 ? b : a, leftStep == 0 ? a[0] : b[0], inverted, out, size);
    } else if (equality) {
      equal(a, b, inverted, out, size);
    } else if (rightStep == 0) {
      lessThan(a, b[0], inverted, out, size);
    } else if (leftStep == 1) {
      less(a, b, inverted, out, size);
    } else if (a[0] == Long.MAX_VALUE) {
      Arrays.fill(out, 0, size, inverted);
    } else {
      lessThan(b, a[0] + 1, inverted ^ 1, out, size);
    }
  }

  private static void equalTo(long[] values, long constant, long inverted, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = isZero(values[row] ^ constant) ^ inverted;
    }
  }

  private static void equal(long[] a, long[] b, long inverted, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = isZero(a[row] ^ b[row]) ^ inverted;
    }
  }

  private static void lessThan(long[] values, long constant, long inverted, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = isLess(values[row], constant) ^ inverted;
    }
  }

  private static void less(long[] a, long[] b, long inverted, long[] out, int size) {
    for (int row = 0; row < size; row++) {
      out[row] = isLess(a[row], b[row]) ^ inverted;
    }
  }

  private boolean testBytes(BytesVector a, int i, BytesVector b, int j) {
    int aStart = a.starts()[i];
    int aEnd = aStart + a.lengths()[i];
    int bStart = b.starts()[j];
    int bEnd = bStart + b.lengths()[j];
    return equality
        ? aEnd - aStart == bEnd - bStart
            && Arrays.equals(a.data(), aStart, aEnd, b.data(), bStart, bEnd)
        : Arrays.compareUnsigned(a.data(), aStart, aEnd, b.data(), bStart, bEnd) < 0;
  }

  private static int compareOthers(FlatVector a, int i, FlatVector b, int j) {
    if (a instanceof WideVector || b instanceof WideVector) {
      int order = Long.compare(a.getHigh(i), b.getHigh(j));
      return order != 0 ? order : Long.compareUnsigned(a.getLong(i), b.getLong(j));
    }
    return VectorOrder.compare(a, i, b, j);
  }
}

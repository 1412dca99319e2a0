package dev.coppice.planner.eval;

import dev.coppice.planner.function.Body.Exact;
import dev.coppice.planner.function.Body.Exact.Formula;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Sums and products of integers and decimals with no test for each row: one quick pass bounds the
 * operands, which proves that nothing in the batch can overflow.
 */
final class ExactLoops {
  /** Covers the rounding of the bound itself. */
  private static final double MARGIN = 1 + 1e-9;

  private ExactLoops() {}

  /** Returns null if the values are too large to be sure. */
  static @Nullable FlatVector apply(
      Exact body, Vector[] arguments, int size, Scratch first, Scratch second, Scratch result) {
    Vector left = arguments[0];
    Vector right = arguments[body.formula() == Formula.SCALE ? 0 : 1];
    if (!(left.flat() instanceof LongVector && right.flat() instanceof LongVector)) {
      return null;
    }
    long leftFactor = body.leftFactor();
    long rightFactor = body.rightFactor();
    if (body.formula() == Formula.SCALE) {
      return withConstant(body, first.flatten(left), leftFactor, 0, 0, result);
    }
    if (Scratch.isConstant(right)) {
      return withConstant(
          body, first.flatten(left), leftFactor, right.getLong(0), rightFactor, result);
    }
    if (Scratch.isConstant(left)) {
      return withConstant(
          body, first.flatten(right), rightFactor, left.getLong(0), leftFactor, result);
    }
    LongVector a = (LongVector) first.flatten(left);
    LongVector b = (LongVector) second.flatten(right);
    long[] out = result.longs(size);
    if (body.formula() == Formula.PRODUCT) {
      double greatest = multiply(a.values(), b.values(), out, size);
      if (body.limit() != Exact.UNCHECKED && !fits(body, greatest)) {
        return null;
      }
    } else if (body.limit() == Exact.UNCHECKED
        || fits(body, bound(a), leftFactor, bound(b), rightFactor)) {
      add(a.values(), leftFactor, b.values(), rightFactor, out, size);
    } else {
      return null;
    }
    return new LongVector(size, out, result.eitherNull(a, b, size));
  }

  private static @Nullable FlatVector withConstant(
      Exact body,
      FlatVector operand,
      long factor,
      long constant,
      long constantFactor,
      Scratch result) {
    LongVector vector = (LongVector) operand;
    if (body.limit() != Exact.UNCHECKED
        && !fits(body, bound(vector), factor, Math.abs((double) constant), constantFactor)) {
      return null;
    }
    int size = vector.size();
    long[] out = result.longs(size);
    if (body.formula() == Formula.PRODUCT) {
      scaleAndShift(vector.values(), constant, 0, out, size);
    } else {
      scaleAndShift(vector.values(), factor, constant * constantFactor, out, size);
    }
    return new LongVector(size, out, vector.nulls());
  }

  private static boolean fits(
      Exact body, double left, long leftFactor, double right, long rightFactor) {
    double greatest =
        body.formula() == Formula.PRODUCT
            ? left * right
            : left * Math.abs((double) leftFactor) + right * Math.abs((double) rightFactor);
    return fits(body, greatest);
  }

  private static boolean fits(Exact body, double greatest) {
    return greatest * MARGIN < (double) body.limit();
  }

  /** Returns a number that no magnitude exceeds. What NULL slots hold can only make it larger. */
  private static double bound(LongVector vector) {
    long[] values = vector.values();
    int size = vector.size();
    long bits = 0;
    for (int row = 0; row < size; row++) {
      bits |= values[row] ^ (values[row] >> 63);
    }
    return bits + 1.0;
  }

  /** Returns a number that no true product's magnitude exceeds, found as {@link #bound} does. */
  private static double multiply(long[] a, long[] b, long[] out, int size) {
    long aBits = 0;
    long bBits = 0;
    for (int row = 0; row < size; row++) {
      long left = a[row];
      long right = b[row];
      out[row] = left * right;
      aBits |= left ^ (left >> 63);
      bBits |= right ^ (right >> 63);
    }
    return (aBits + 1.0) * (bBits + 1.0);
  }

  private static void add(long[] a, long aFactor, long[] b, long bFactor, long[] out, int size) {
    if (aFactor == 1 && bFactor == 1) {
      for (int row = 0; row < size; row++) {
        out[row] = a[row] + b[row];
      }
    } else if (aFactor == 1 && bFactor == -1) {
      for (int row = 0; row < size; row++) {
        out[row] = a[row] - b[row];
      }
    } else {
      for (int row = 0; row < size; row++) {
        out[row] = a[row] * aFactor + b[row] * bFactor;
      }
    }
  }

  private static void scaleAndShift(long[] values, long factor, long shift, long[] out, int size) {
    if (factor == 1) {
      for (int row = 0; row < size; row++) {
        out[row] = values[row] + shift;
      }
    } else {
      for (int row = 0; row < size; row++) {
        out[row] = values[row] * factor + shift;
      }
    }
  }
}

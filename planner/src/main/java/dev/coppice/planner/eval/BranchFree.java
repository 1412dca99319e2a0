package dev.coppice.planner.eval;

/** Comparisons by arithmetic alone, giving 0 or 1, for the kernels and for generated code. */
public final class BranchFree {
  private BranchFree() {}

  public static long isZero(long value) {
    return (~value & (value - 1)) >>> 63;
  }

  /** The sign of the difference, corrected where it overflows. */
  public static long isLess(long left, long right) {
    long difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >>> 63;
  }
}

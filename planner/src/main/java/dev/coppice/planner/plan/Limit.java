package dev.coppice.planner.plan;

/** Passes over {@code offset} rows, and then gives at most {@code count}. */
public record Limit(Plan input, long count, long offset) implements Unary {
  /** The count of an OFFSET without a LIMIT. */
  public static final long ALL = Long.MAX_VALUE;

  /** Returns how many rows of the input are needed. */
  public long reach() {
    return count > ALL - offset ? ALL : count + offset;
  }

  @Override
  public Unary withInput(Plan input) {
    return new Limit(input, count, offset);
  }
}

package dev.coppice.planner.plan;

/** What a join does with the pairs of rows that match, and with the rows that match none. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /** The left rows that have a match. */
  SEMI,
  /** The left rows that have none. */
  ANTI,
  /** Every left row, with a {@link Mark}. */
  MARK,
  /** Like LEFT, but a second match for a left row is an error: a scalar subquery. */
  SINGLE;

  /** Whether left rows without a match reach the output. */
  public boolean keepsUnmatchedLeft() {
    return this != INNER && this != RIGHT && this != SEMI;
  }

  public boolean keepsUnmatchedRight() {
    return this == RIGHT || this == FULL;
  }

  public boolean givesRightColumns() {
    return this != SEMI && this != ANTI && this != MARK;
  }
}

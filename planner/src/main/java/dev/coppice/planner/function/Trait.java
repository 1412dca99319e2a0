package dev.coppice.planner.function;

/** What a definition says about its function, so that no other code has to know it by name. */
public enum Trait {
  /** The same arguments may give another result. */
  NON_DETERMINISTIC,
  /** Some arguments raise an error, as overflow does. */
  MAY_FAIL,
  /** The body is given NULL arguments. Without this, any NULL makes the result NULL. */
  SEES_NULLS,
  /** Its two arguments may change places. */
  COMMUTES,
  /**
   * It is a sum or a difference: {@code f(x, y)} is {@code f(x, 0) + f(0, y)}, short of an
   * overflow, at which it fails or else wraps around. Its body is {@link Body.Exact}, or takes two
   * longs or two doubles.
   */
  ADDITIVE,
  /** It drops the sign of its argument. */
  MAGNITUDE,
  /** An integer argument sets the size of the result, which can then fill the heap. */
  TAKES_A_SIZE,
  /** It counts the elements of a collection, and reads none. */
  COUNTS_ELEMENTS,
  /** It gives the element of its first argument that the second one picks. */
  PICKS_ELEMENT,
  /** It is written as {@code a LIKE b} is. */
  INFIX,
  /** It is written as {@code a[b]} is. */
  SUBSCRIPT
}

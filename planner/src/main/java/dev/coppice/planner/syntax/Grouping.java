package dev.coppice.planner.syntax;

import java.util.List;

/** One element of a GROUP BY. */
public sealed interface Grouping {
  /** Terms that are grouped by together: one alone, or any number in parentheses. */
  record Keys(List<Term> terms) implements Grouping {}

  /** ROLLUP, CUBE or GROUPING SETS, after any keys that were {@code declared} for it. */
  record Sets(Position at, Kind kind, List<Grouping> elements, List<Term> declared)
      implements Grouping {}

  /** How {@link Sets} combines its elements. */
  enum Kind {
    ROLLUP,
    CUBE,
    SETS
  }
}

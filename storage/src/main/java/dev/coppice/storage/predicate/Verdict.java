package dev.coppice.storage.predicate;

/** Whether the rows behind some statistics satisfy a predicate. In doubt it is {@link #MAYBE}. */
public enum Verdict {
  NEVER,
  MAYBE,
  ALWAYS;

  public Verdict and(Verdict other) {
    return compareTo(other) <= 0 ? this : other;
  }

  public Verdict or(Verdict other) {
    return compareTo(other) >= 0 ? this : other;
  }
}

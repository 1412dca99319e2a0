package dev.coppice.cluster.spark;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;

/** The error for whatever Spark would read or compute differently. */
final class Refusals {
  private Refusals() {}

  static CoppiceException of(String what, String why) {
    return SqlState.UNSUPPORTED.error(
        "Spark can't be given %s: %s. SET engine = embedded runs this query", what, why);
  }

  static CoppiceException unchecked(String function) {
    return of("the function " + function, "it isn't known to give the same results there");
  }
}

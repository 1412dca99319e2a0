package dev.coppice.planner.eval;

import dev.coppice.storage.vector.Batch;

/** Finds the rows of a batch for which a condition is true. It belongs to one thread. */
public interface Selector {
  /**
   * Writes their positions, ascending, into an array as long as the batch, and returns how many.
   */
  int select(Batch input, int[] selected);
}

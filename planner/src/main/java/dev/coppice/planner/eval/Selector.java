package dev.coppice.planner.eval;

import dev.coppice.storage.vector.Batch;

/** Finds the rows of a batch for which a condition is true. It belongs to one thread. */
public interface Selector {
  /**
   * Writes their positions, ascending, into an array as long as the batch, and returns how many.
   */
  int select(Batch input, int[] selected);

  /** Selects so many rows from the start. */
  static int firstRows(int count, int[] selected) {
    for (int row = 0; row < count; row++) {
      selected[row] = row;
    }
    return count;
  }
}

package dev.coppice.planner.eval;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;

/** Computes an expression for each row of a batch. It belongs to one thread. */
public interface Evaluator {
  /** Returns a vector that is valid until the next call, and no longer than the input is. */
  Vector evaluate(Batch input);
}

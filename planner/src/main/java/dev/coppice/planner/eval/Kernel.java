package dev.coppice.planner.eval;

import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;

/** One operation over whole vectors. It belongs to one thread, and reuses its result's arrays. */
interface Kernel {
  FlatVector apply(Vector[] arguments, int size);
}

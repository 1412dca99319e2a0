package dev.coppice.exec.pipeline;

import dev.coppice.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/** One worker's part in an operator that turns each batch into one or more others. */
@FunctionalInterface
public interface Step {
  /** Takes a batch that isn't empty, and returns the first that comes of it. */
  Batch apply(Batch input);

  /** Returns a further batch that comes of the same input, or null if there is none. */
  default @Nullable Batch more() {
    return null;
  }
}

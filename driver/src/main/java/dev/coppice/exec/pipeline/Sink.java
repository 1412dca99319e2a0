package dev.coppice.exec.pipeline;

import dev.coppice.storage.vector.Batch;

/** One worker's end of a pipeline. */
@FunctionalInterface
public interface Sink {
  /** Takes a batch that isn't empty, and is valid only during the call. */
  void accept(Batch batch, long morsel);

  /** Called by the worker after its last batch. */
  default void finish() {}
}

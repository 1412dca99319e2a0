package dev.coppice.exec.pipeline;

import dev.coppice.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Where a pipeline's rows come from, in morsels that workers take in turn. */
public interface Source {
  /** Called once, on a worker, when everything that this pipeline waits for has finished. */
  void start();

  /**
   * Returns about how many morsels there are, once started, so that a small job takes few workers.
   */
  long estimatedMorsels();

  Reader newReader();

  /** One worker's view of a source. It may move between threads, but is used by one at a time. */
  interface Reader extends AutoCloseable {
    /**
     * Takes the next morsel, and returns its place in the source's order: 0, 1, 2 and so on, or -1
     * at the end.
     */
    long nextMorsel();

    /** Returns the morsel's next batch, which may be empty, or null at its end. */
    @Nullable Batch nextBatch();

    @Override
    void close();
  }
}

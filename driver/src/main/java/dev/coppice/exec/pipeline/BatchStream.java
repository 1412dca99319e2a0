package dev.coppice.exec.pipeline;

import dev.coppice.exec.memory.StoredBatch;
import dev.coppice.storage.vector.Batch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches one after another, each valid until the next is asked for. */
@FunctionalInterface
public interface BatchStream {
  /** Stands for work that gave no rows, so that the caller can yield or notice a cancel. */
  Batch NO_ROWS = new Batch(0);

  /** Returns the next batch, which may be empty, or null at the end. */
  @Nullable Batch next();

  static BatchStream of(List<StoredBatch> batches) {
    Iterator<StoredBatch> rest = batches.iterator();
    return () -> rest.hasNext() ? rest.next().load() : null;
  }
}

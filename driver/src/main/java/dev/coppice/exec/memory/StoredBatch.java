package dev.coppice.exec.memory;

import dev.coppice.storage.vector.Batch;

/** A batch that lasts, wherever it is. Any thread may load it, any number of times. */
@FunctionalInterface
public interface StoredBatch {
  Batch load();
}

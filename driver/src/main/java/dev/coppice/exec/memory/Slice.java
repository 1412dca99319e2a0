package dev.coppice.exec.memory;

import dev.coppice.storage.vector.Batch;

/** The rows of a batch from {@code from} up to {@code to}. */
public record Slice(Batch batch, int from, int to) {
  public static Slice of(Batch batch) {
    return new Slice(batch, 0, batch.size());
  }
}

package dev.coppice.exec.pipeline;

import dev.coppice.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Passes another reader's batches through a step. */
public final class StepReader implements Source.Reader {
  private final Source.Reader input;
  private final Step step;
  private boolean stepping;

  public StepReader(Source.Reader input, Step step) {
    this.input = input;
    this.step = step;
  }

  @Override
  public long nextMorsel() {
    return input.nextMorsel();
  }

  @Override
  public @Nullable Batch nextBatch() {
    Batch more = stepping ? step.more() : null;
    if (more != null) {
      return more;
    }
    Batch batch = input.nextBatch();
    stepping = batch != null && batch.size() > 0;
    return batch != null && stepping ? step.apply(batch) : batch;
  }

  @Override
  public void close() {
    input.close();
  }
}

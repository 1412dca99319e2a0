package dev.coppice.exec.pipeline;

import java.util.function.Supplier;

/** An operator that works on its input a batch at a time, with a step for each worker. */
public record StreamingSource(Source input, Supplier<Step> steps) implements Source {
  @Override
  public void start() {
    input.start();
  }

  @Override
  public long estimatedMorsels() {
    return input.estimatedMorsels();
  }

  @Override
  public Reader newReader() {
    Step step = steps.get();
    return new StepReader(input.newReader(), step);
  }

  @Override
  public void close() {
    input.close();
  }
}

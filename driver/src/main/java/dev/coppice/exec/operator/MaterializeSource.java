package dev.coppice.exec.operator;

import dev.coppice.exec.memory.RowStore;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.ParallelRun;
import dev.coppice.exec.pipeline.Source;

/** Keeps the rows of a definition, and only then starts the body that reads them. */
public record MaterializeSource(Source definition, RowStore rows, Source body, Context context)
    implements Source {
  @Override
  public void start() {
    ParallelRun.collect(definition, context, rows);
    body.start();
  }

  @Override
  public long estimatedMorsels() {
    return body.estimatedMorsels();
  }

  @Override
  public Reader newReader() {
    return body.newReader();
  }

  @Override
  public void close() {
    body.close();
    rows.clear();
  }
}

package dev.coppice.engine;

import dev.coppice.planner.analyzer.ResultColumn;
import dev.coppice.storage.vector.Batch;
import dev.coppice.system.MemoryTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a statement. One thread reads them; any thread may close it. */
public interface Result extends AutoCloseable {
  static Result of(MemoryTable table) {
    return new MemoryResult(table, Long.MAX_VALUE);
  }

  List<ResultColumn> columns();

  /** Whether there are no rows at all. */
  boolean isEmpty();

  /** Whether the rows already fetched are no longer wanted, so that {@link #next} would fail. */
  boolean isCancelled();

  /** Returns a batch that is not empty and is valid until the next call, or null at the end. */
  @Nullable Batch next();

  @Override
  void close();
}

package dev.coppice.exec.query;

import dev.coppice.exec.pipeline.ExecutionSettings;
import dev.coppice.exec.scan.ScanSource;
import dev.coppice.planner.plan.Plan;
import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a physical plan. One thread takes its batches; any thread may close it or ask about
 * it.
 */
public final class Execution implements AutoCloseable {
  /** Builds the pipelines. Nothing runs before the first {@link #next}. */
  public Execution(Plan physical, ExecutionSettings settings, Cancellation cancellation) {}

  /**
   * Keeps the shared pool's threads alive until the result is run; they end when no hold is left.
   * Each connection takes one.
   */
  public static Runnable holdWorkers() {
    throw new UnsupportedOperationException();
  }

  /**
   * Waits for the next batch, which is never empty and is valid until the next call. Null is the
   * end.
   */
  public @Nullable Batch next() {
    throw new UnsupportedOperationException();
  }

  /** Returns every scan of the plan, whether or not it has started. */
  public List<ScanSource> scans() {
    throw new UnsupportedOperationException();
  }

  /** Returns what a node of the plan, found by identity, has done so far. */
  public OperatorTotals totals(Plan node) {
    throw new UnsupportedOperationException();
  }

  public long peakMemoryBytes() {
    throw new UnsupportedOperationException();
  }

  public long spilledBytes() {
    throw new UnsupportedOperationException();
  }

  /** Stops the work, and returns once every file is closed and every counter is final. */
  @Override
  public void close() {}

  /** The rows that an operator gave, and its own time over all workers. */
  public record OperatorTotals(long rows, long nanos) {}
}

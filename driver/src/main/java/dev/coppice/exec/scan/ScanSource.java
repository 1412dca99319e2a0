package dev.coppice.exec.scan;

import dev.coppice.exec.pipeline.ExecutionSettings;
import dev.coppice.exec.pipeline.Source;
import dev.coppice.planner.plan.Scan;
import dev.coppice.storage.error.Cancellation;
import java.time.ZoneId;

/** One execution of a {@link Scan}. Its morsels are row groups. */
public final class ScanSource implements Source {
  public ScanSource(
      Scan scan, PruningInputs inputs, ExecutionSettings settings, Cancellation cancellation) {}

  /** Reports a scan that the optimizer proved needless. */
  public static ScanReport eliminated(Scan scan, ZoneId zone) {
    throw new UnsupportedOperationException();
  }

  /** Reports the work so far. It may be called at any time, from any thread. */
  public ScanReport report(ZoneId zone) {
    throw new UnsupportedOperationException();
  }

  /** Returns the share of the admitted files that workers have taken, from 0 to 1. */
  public double progress() {
    throw new UnsupportedOperationException();
  }

  /**
   * Rechecks the folders now, unless they depend on a join. Called before the query's first row, so
   * that a table whose columns have changed can still be planned again.
   */
  public void prepare() {}

  @Override
  public void start() {}

  @Override
  public long estimatedMorsels() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Reader newReader() {
    throw new UnsupportedOperationException();
  }
}

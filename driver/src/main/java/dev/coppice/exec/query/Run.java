package dev.coppice.exec.query;

import dev.coppice.exec.scan.ScanSource;
import dev.coppice.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a physical plan, in this JVM or elsewhere. */
public interface Run extends AutoCloseable {
  /**
   * Waits for the next batch, which is never empty and is valid until the next call. Null is the
   * end.
   */
  @Nullable Batch next();

  /** Returns the scans of the plan. Any thread may ask. */
  List<ScanSource> scans();

  /** Stops the work, and returns once every counter is final. It may be called again. */
  @Override
  void close();
}

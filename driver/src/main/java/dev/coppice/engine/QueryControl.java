package dev.coppice.engine;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What other threads see of one execution of a statement: cancelling, progress and warnings. Its
 * time-out counts only the time that the caller spends waiting.
 */
public final class QueryControl implements Cancellation {

  private final Duration timeout;
  private final Set<String> everWarned = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();
  private volatile @Nullable Reason reason;
  private volatile boolean timing;
  private volatile long deadline;
  private long remainingNanos;
  private volatile Runnable onCancel = () -> {};
  private volatile DoubleSupplier progress = () -> 0;

  private enum Reason {
    CANCELLED,
    INTERRUPTED,
    TIMED_OUT
  }

  /** A statement ran out of time. */
  public static final class TimedOutException extends CoppiceException {
    private static final long serialVersionUID = 1;

    private TimedOutException(Duration timeout) {
      super(SqlState.CANCELLED, "The query timed out after " + timeout.toSeconds() + " s");
    }
  }

  /** Takes zero for no time-out. */
  public QueryControl(Duration timeout) {
    this.timeout = timeout;
    remainingNanos = timeout.toNanos();
  }

  @Override
  public void check() {
    if (reason == null && Thread.currentThread().isInterrupted()) {
      reason = Reason.INTERRUPTED;
    } else if (reason == null && timing && System.nanoTime() - deadline > 0) {
      reason = Reason.TIMED_OUT;
    }
    if (reason != null) {
      throw cancellation();
    }
  }

  CoppiceException cancellation() {
    return reason == Reason.TIMED_OUT
        ? new TimedOutException(timeout)
        : SqlState.CANCELLED.error(
            "The query was %s", reason == Reason.INTERRUPTED ? "interrupted" : "cancelled");
  }

  public void cancel() {
    if (reason == null) {
      reason = Reason.CANCELLED;
    }
    onCancel.run();
  }

  boolean isCancelled() {
    return reason != null;
  }

  void startWaiting() {
    if (!timeout.isZero()) {
      deadline = System.nanoTime() + remainingNanos;
      timing = true;
    }
  }

  void stopWaiting() {
    if (timing) {
      timing = false;
      remainingNanos = deadline - System.nanoTime();
    }
  }

  void attach(Runnable onCancel, DoubleSupplier progress) {
    this.onCancel = onCancel;
    this.progress = progress;
  }

  void detach() {
    attach(() -> {}, () -> 0);
  }

  public double progress() {
    return progress.getAsDouble();
  }

  synchronized void warn(List<String> messages) {
    for (String message : messages) {
      if (everWarned.add(message)) {
        warnings.add(message);
      }
    }
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  public synchronized void clearWarnings() {
    warnings.clear();
  }
}

package dev.coppice.planner.function;

import dev.coppice.storage.error.Cancellation;
import java.time.Instant;
import java.time.ZoneId;

/** What a query's functions may depend on besides their arguments. One thread plans with it. */
public final class FunctionContext {
  private final ZoneId zone;
  private final Instant now;
  private final Cancellation cancellation;
  private boolean isTiedToOneRun;

  public FunctionContext(ZoneId zone, Instant now) {
    this(zone, now, Cancellation.NEVER);
  }

  public FunctionContext(ZoneId zone, Instant now, Cancellation cancellation) {
    this.zone = zone;
    this.now = now;
    this.cancellation = cancellation;
  }

  public ZoneId zone() {
    return zone;
  }

  /** Ties the plan to this run, so that it is not used again. */
  public Instant now() {
    isTiedToOneRun = true;
    return now;
  }

  /** Ties the plan to this run, as {@link #now} does. */
  public Cancellation cancellation() {
    isTiedToOneRun = true;
    return cancellation;
  }

  /** Whether some function has taken the time or the cancellation, which no later run can use. */
  public boolean isTiedToOneRun() {
    return isTiedToOneRun;
  }
}

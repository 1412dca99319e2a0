package dev.coppice.planner.function;

import dev.coppice.storage.error.Cancellation;
import java.time.Instant;
import java.time.ZoneId;

/** What a query's functions may depend on besides their arguments. */
public record FunctionContext(ZoneId zone, Instant now, Cancellation cancellation) {
  public FunctionContext(ZoneId zone, Instant now) {
    this(zone, now, Cancellation.NEVER);
  }
}

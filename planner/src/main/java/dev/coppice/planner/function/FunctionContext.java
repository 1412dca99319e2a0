package dev.coppice.planner.function;

import java.time.Instant;
import java.time.ZoneId;

/** What a query's functions may depend on besides their arguments. */
public record FunctionContext(ZoneId zone, Instant now) {}

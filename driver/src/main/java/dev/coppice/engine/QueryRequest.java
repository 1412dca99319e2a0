package dev.coppice.engine;

import dev.coppice.planner.syntax.Query;
import java.util.List;

/** A query, with the values of its parameters and the most rows that are wanted. */
record QueryRequest(Query query, List<Argument> arguments, long maxRows) {
  QueryRequest {
    arguments = List.copyOf(arguments);
  }

  /** The same text is parsed to the same object, so no trees need comparing. */
  boolean repeats(QueryRequest other) {
    return query == other.query && maxRows == other.maxRows && arguments.equals(other.arguments);
  }
}

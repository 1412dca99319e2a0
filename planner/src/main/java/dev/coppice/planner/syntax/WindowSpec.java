package dev.coppice.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. It may build on the named window {@code base}. */
public record WindowSpec(
    Position at,
    @Nullable String base,
    List<Term> partitionBy,
    List<OrderItem> orderBy,
    @Nullable Extent extent) {

  /** A ROWS or RANGE clause. */
  public record Extent(boolean countsRows, Edge start, Edge end) {}

  /** One end of an extent. With no {@code offset} it is UNBOUNDED, or the current row. */
  public record Edge(Side side, @Nullable Term offset) {}

  /** Where an edge lies, seen from the current row. */
  public enum Side {
    PRECEDING,
    CURRENT,
    FOLLOWING
  }
}

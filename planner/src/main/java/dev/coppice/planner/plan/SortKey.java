package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;

/** One term of an ORDER BY. */
public record SortKey(Column column, boolean descending, boolean nullsFirst) {
  public SortKey withColumn(Column column) {
    return new SortKey(column, descending, nullsFirst);
  }
}

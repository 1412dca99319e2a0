package dev.coppice.planner.plan;

import java.util.List;

/** Gives the first {@code count} rows of a sort, in order, holding little more than those. */
public record TopN(int id, Plan input, List<SortKey> keys, int count) implements Unary {
  @Override
  public Unary withInput(Plan input) {
    return new TopN(id, input, keys, count);
  }
}

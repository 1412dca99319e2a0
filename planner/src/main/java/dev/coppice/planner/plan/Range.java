package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import java.util.List;

/** The BIGINTs from {@code start} up to, or down to, but not including {@code end}. */
public record Range(Column column, long start, long end, long step) implements Leaf {
  @Override
  public List<Column> output() {
    return List.of(column);
  }
}

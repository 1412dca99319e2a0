package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import java.util.List;
import java.util.Map;

/** UNION ALL. Each child's columns match the new {@code output} columns in position and type. */
public record Union(List<Plan> children, List<Column> output) implements Plan {
  /** Maps each output column to its column in one of the children. */
  public Map<Column, Column> sourcesIn(Plan child) {
    return Column.byPosition(output, child.output());
  }

  @Override
  public Plan withChildren(List<Plan> children) {
    return new Union(children, output);
  }
}

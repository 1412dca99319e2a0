package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import java.util.List;

/** Runs {@code definition} once and keeps its rows, before any part of {@code body} starts. */
public record Materialize(int id, String name, Plan definition, Plan body) implements Plan {
  @Override
  public List<Column> output() {
    return body.output();
  }

  @Override
  public List<Plan> children() {
    return List.of(definition, body);
  }

  @Override
  public Plan withChildren(List<Plan> children) {
    return new Materialize(id, name, children.get(0), children.get(1));
  }
}

package dev.coppice.planner.expression;

import java.util.List;

/** Negation. */
public record Not(Expression value) implements Condition {
  @Override
  public List<Expression> children() {
    return List.of(value);
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return new Not(children.get(0));
  }
}

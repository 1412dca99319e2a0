package dev.coppice.planner.expression;

import java.util.List;

/** The NULL test. IS NOT NULL is its negation. */
public record IsNull(Expression value) implements Condition {
  @Override
  public List<Expression> children() {
    return List.of(value);
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return new IsNull(children.get(0));
  }
}

package dev.coppice.planner.expression;

import java.util.List;

/**
 * An early copy of a condition that can raise an error. It never raises one: where the condition
 * would, it is true, and leaves the row to the original further up the plan.
 */
public record Tentative(Expression condition) implements Condition {
  /** Wraps only a condition that needs it. */
  public static Expression of(Expression condition) {
    return condition.canThrow() ? new Tentative(condition) : condition;
  }

  @Override
  public List<Expression> children() {
    return List.of(condition);
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return of(children.get(0));
  }
}

package dev.coppice.planner.optimizer.rule;

import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;

/** A rule that rewrites every expression in the plan, operands first. */
public abstract class ExpressionRule implements Rule {
  /** Returns the same expression if there is nothing to do. */
  protected abstract Expression rewrite(Expression expression);

  @Override
  public final Plan apply(Plan plan, RuleContext context) {
    return plan.transformUp(
        node -> {
          context.cancellation().check();
          return Plans.mapExpressions(node, expression -> expression.transformUp(this::rewrite));
        });
  }
}

package dev.coppice.planner.optimizer.simplify;

import dev.coppice.planner.eval.Constants;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.optimizer.rule.ExpressionRule;
import dev.coppice.planner.tree.Lists;

/**
 * Computes what depends on no row: {@code 1 + 2 + value} becomes {@code 3 + value}. It leaves
 * {@code rand()}, and {@code 1 / 0}, which must fail only if a row reaches it.
 */
public final class FoldConstants extends ExpressionRule {
  @Override
  protected Expression rewrite(Expression expression) {
    if (expression instanceof Literal
        || expression instanceof Column
        || !Lists.all(expression.children(), Literal.class::isInstance)) {
      return expression;
    }
    return Constants.valueOf(expression).map(Expression.class::cast).orElse(expression);
  }
}

package dev.coppice.planner.optimizer.simplify;

import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Not;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.optimizer.rule.ExpressionRule;
import dev.coppice.storage.type.SimpleType;
import java.util.List;

/**
 * Gives each comparison one spelling: {@code 1 < a} becomes {@code a > 1}, {@code a IN (1, 1)}
 * becomes {@code a = 1}, and {@code b = TRUE} becomes {@code b}. {@code b <=> TRUE} stays, since it
 * is never NULL.
 */
public final class NormalizeComparisons extends ExpressionRule {
  @Override
  protected Expression rewrite(Expression expression) {
    if (expression instanceof InList in) {
      List<Expression> candidates = Predicates.withoutRepeats(in.candidates());
      if (candidates.size() == 1) {
        return Comparison.equal(in.value(), candidates.get(0));
      }
      return candidates.size() == in.candidates().size() ? in : new InList(in.value(), candidates);
    }
    if (!(expression instanceof Comparison comparison)) {
      return expression;
    }
    if (comparison.left() instanceof Literal && !(comparison.right() instanceof Literal)) {
      return comparison.flip();
    }
    if (comparison.operator() == Comparison.Operator.EQUAL
        && comparison.left().type() == SimpleType.BOOLEAN) {
      if (comparison.right().equals(Literal.TRUE)) {
        return comparison.left();
      }
      return comparison.right().equals(Literal.FALSE) ? new Not(comparison.left()) : expression;
    }
    return expression;
  }
}

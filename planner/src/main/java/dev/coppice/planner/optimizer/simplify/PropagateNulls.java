package dev.coppice.planner.optimizer.simplify;

import dev.coppice.planner.expression.Coalesce;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.IsNull;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.optimizer.rule.ExpressionRule;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Works out what a NULL literal does: {@code a + NULL} is NULL, {@code coalesce(NULL, a)} is {@code
 * a}, and {@code a <=> NULL} is {@code a IS NULL}. {@code a IN (1, NULL)} stays, since it can be
 * true.
 */
public final class PropagateNulls extends ExpressionRule {
  @Override
  protected Expression rewrite(Expression expression) {
    if (expression instanceof Coalesce coalesce) {
      return shorten(coalesce);
    }
    if (expression instanceof Comparison comparison
        && comparison.operator() == Comparison.Operator.NOT_DISTINCT) {
      return isNull(comparison.right()) ? new IsNull(comparison.left()) : expression;
    }
    if (expression instanceof InList in) {
      return isNull(in.value()) ? Literal.UNKNOWN : expression;
    }
    boolean alwaysNull =
        Predicates.propagatesNull(expression)
            && Lists.any(expression.children(), PropagateNulls::isNull);
    return alwaysNull ? Literal.nullOf(expression.type()) : expression;
  }

  private static Expression shorten(Coalesce coalesce) {
    List<Expression> reachable = new ArrayList<>();
    for (Expression operand : coalesce.children()) {
      if (!isNull(operand)) {
        reachable.add(operand);
        if (operand instanceof Literal) {
          break;
        }
      }
    }
    if (reachable.size() <= 1) {
      return reachable.isEmpty() ? Literal.nullOf(coalesce.type()) : reachable.get(0);
    }
    return reachable.size() == coalesce.children().size() ? coalesce : new Coalesce(reachable);
  }

  private static boolean isNull(Expression expression) {
    return expression instanceof Literal literal && literal.isNull();
  }
}

package dev.coppice.planner.optimizer.simplify;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Comparison.Operator;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Not;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.optimizer.rule.ExpressionRule;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Drops TRUE, FALSE and repeats from AND, OR and CASE, and moves NOT inward: {@code NOT (a < 1 OR
 * FALSE)} becomes {@code a >= 1}. {@code a OR NOT a} stays, since it can be NULL.
 */
public final class SimplifyBooleans extends ExpressionRule {
  @Override
  protected Expression rewrite(Expression expression) {
    if (expression instanceof And) {
      return shorten(expression, Literal.TRUE, Literal.FALSE);
    }
    if (expression instanceof Or) {
      return shorten(expression, Literal.FALSE, Literal.TRUE);
    }
    if (expression instanceof Not not) {
      Expression negated = negate(not.value());
      return negated instanceof Not same && same.value() == not.value() ? not : negated;
    }
    return expression instanceof Case choice ? dropDeadBranches(choice) : expression;
  }

  private static Expression shorten(Expression junction, Literal neutral, Literal decisive) {
    List<Expression> operands = junction.children();
    if (operands.contains(decisive)) {
      return decisive;
    }
    List<Expression> kept =
        Predicates.withoutRepeats(Lists.filter(operands, operand -> !neutral.equals(operand)));
    boolean nested = Lists.any(kept, junction.getClass()::isInstance);
    return kept.size() == operands.size() && !nested ? junction : junction.withChildren(kept);
  }

  private static Expression negate(Expression condition) {
    if (condition instanceof Not not) {
      return not.value();
    }
    if (condition instanceof And) {
      return Or.of(Lists.map(condition.children(), SimplifyBooleans::negate));
    }
    if (condition instanceof Or) {
      return And.of(Lists.map(condition.children(), SimplifyBooleans::negate));
    }
    if (condition instanceof Comparison comparison
        && comparison.operator() != Operator.NOT_DISTINCT) {
      return new Comparison(opposite(comparison.operator()), comparison.left(), comparison.right());
    }
    return new Not(condition);
  }

  /** Right for doubles too, because NaN has a place in their order. */
  private static Operator opposite(Operator operator) {
    return switch (operator) {
      case EQUAL -> Operator.NOT_EQUAL;
      case NOT_EQUAL -> Operator.EQUAL;
      case LESS -> Operator.GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> Operator.GREATER;
      case GREATER -> Operator.LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> Operator.LESS;
      case NOT_DISTINCT -> throw new IllegalArgumentException("<=> has no opposite");
    };
  }

  private static Expression dropDeadBranches(Case choice) {
    List<Case.When> live = new ArrayList<>();
    Expression otherwise = choice.otherwise();
    for (Case.When branch : choice.branches()) {
      if (!(branch.condition() instanceof Literal)) {
        live.add(branch);
      } else if (branch.condition().equals(Literal.TRUE)) {
        otherwise = branch.result();
        break;
      }
    }
    if (live.isEmpty()) {
      return otherwise;
    }
    return live.size() == choice.branches().size() ? choice : new Case(live, otherwise);
  }
}

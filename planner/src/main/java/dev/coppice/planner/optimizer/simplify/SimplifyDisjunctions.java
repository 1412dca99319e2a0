package dev.coppice.planner.optimizer.simplify;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.optimizer.rule.ExpressionRule;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Draws what all the arms of an OR share out of it, and turns equalities into a list. {@code (a = b
 * AND c = 1) OR (a = b AND c = 2)} becomes {@code a = b AND c IN (1, 2)}. A shared {@code 10 / x >
 * 1} stays behind whatever guards it.
 */
public final class SimplifyDisjunctions extends ExpressionRule {
  @Override
  protected Expression rewrite(Expression expression) {
    if (!(expression instanceof Or or) || !or.isDeterministic()) {
      return expression;
    }
    Expression factored = factor(or);
    return factored == or ? gatherEqualities(or) : factored;
  }

  /** Draws the shared conjuncts out of every OR in a condition. */
  public static Expression factorAll(Expression condition) {
    return condition.transformUp(Or.class, or -> or.isDeterministic() ? factor(or) : or);
  }

  private static Expression factor(Or or) {
    List<Expression> shared =
        Lists.filter(
            And.conjuncts(or.children().get(0)),
            conjunct ->
                !conjunct.canThrow()
                    && Lists.all(or.children(), arm -> And.conjuncts(arm).contains(conjunct)));
    if (shared.isEmpty()) {
      return or;
    }
    List<Expression> rests =
        Lists.map(
            or.children(),
            arm ->
                And.of(Lists.filter(And.conjuncts(arm), conjunct -> !shared.contains(conjunct))));
    return And.of(Lists.append(shared, Or.of(rests)));
  }

  /** Only neighbours merge, so that every arm still guards those after it. */
  private static Expression gatherEqualities(Or or) {
    List<Expression> arms = new ArrayList<>();
    List<Expression> operands = or.children();
    for (int start = 0, end; start < operands.size(); start = end) {
      Expression tested = testedValue(operands.get(start));
      List<Expression> literals = new ArrayList<>();
      for (end = start;
          end < operands.size() && tested != null && tested.equals(testedValue(operands.get(end)));
          end++) {
        literals.addAll(candidates(operands.get(end)));
      }
      end = Math.max(end, start + 1);
      arms.add(
          tested != null && end > start + 1 ? new InList(tested, literals) : operands.get(start));
    }
    return arms.size() == operands.size() ? or : Or.of(arms);
  }

  private static @Nullable Expression testedValue(Expression arm) {
    boolean tests =
        arm instanceof InList
            || (arm instanceof Comparison comparison
                && comparison.operator() == Comparison.Operator.EQUAL);
    return tests && Lists.all(candidates(arm), Literal.class::isInstance)
        ? arm.children().get(0)
        : null;
  }

  private static List<Expression> candidates(Expression test) {
    return test instanceof InList in ? in.candidates() : List.of(((Comparison) test).right());
  }
}

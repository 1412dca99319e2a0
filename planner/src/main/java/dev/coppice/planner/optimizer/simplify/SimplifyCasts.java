package dev.coppice.planner.optimizer.simplify;

import dev.coppice.planner.eval.Constants;
import dev.coppice.planner.expression.Cast;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Comparison.Operator;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.optimizer.rule.ExpressionRule;
import dev.coppice.planner.tree.Lists;
import java.util.List;
import java.util.Optional;

/**
 * Removes casts that change nothing, and narrows a literal instead of widening a column: {@code
 * CAST(k AS BIGINT) = 5} becomes {@code k = 5}. {@code CAST(k AS DECIMAL(11,1)) > 2.5} stays, since
 * 2.5 is no INT.
 */
public final class SimplifyCasts extends ExpressionRule {
  @Override
  protected Expression rewrite(Expression expression) {
    if (expression instanceof Cast cast) {
      return simplify(cast);
    }
    if (expression instanceof Comparison comparison && comparison.left() instanceof Cast cast) {
      Operator operator = comparison.operator();
      return narrow(comparison.right(), cast)
          .<Expression>map(literal -> new Comparison(operator, cast.value(), literal))
          .orElse(expression);
    }
    if (expression instanceof InList in && in.value() instanceof Cast cast) {
      List<Optional<Literal>> narrowed =
          Lists.map(in.candidates(), candidate -> narrow(candidate, cast));
      if (Lists.all(narrowed, Optional::isPresent)) {
        return new InList(cast.value(), Lists.map(narrowed, Optional::orElseThrow));
      }
    }
    return expression;
  }

  private static Expression simplify(Cast cast) {
    if (cast.value().type().equals(cast.type())) {
      return cast.value();
    }
    if (cast.isLossless() && cast.value() instanceof Cast inner && inner.isLossless()) {
      Cast direct = new Cast(inner.value(), cast.type(), false, cast.zone());
      return direct.isLossless() ? direct : cast;
    }
    return cast;
  }

  /** Returns the value that the cast turns into exactly this literal. */
  private static Optional<Literal> narrow(Expression wide, Cast cast) {
    if (!(wide instanceof Literal) || !cast.isLossless()) {
      return Optional.empty();
    }
    return Constants.valueOf(new Cast(wide, cast.value().type(), true, cast.zone()))
        .filter(
            narrow ->
                Constants.valueOf(cast.withChildren(List.of(narrow))).equals(Optional.of(wide)));
  }
}

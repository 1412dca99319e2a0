package dev.coppice.planner.physical;

import dev.coppice.planner.expression.Call;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Comparison.Operator;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.type.Layout;
import dev.coppice.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Takes apart a test of the distance between a join's sides, such as {@code abs(a.t - b.t) < 5}, so
 * that an index can serve it.
 */
record Distances(Set<Column> left, Set<Column> right) {
  /** Returns bounds that hold wherever the test does, with the left side on their left. */
  List<Comparison> impliedBy(Expression conjunct) {
    if (!(conjunct instanceof Comparison test
        && test.left() instanceof Call call
        && test.right() instanceof Literal limit
        && test.isDeterministic())) {
      return List.of();
    }
    boolean isMagnitude = call.has(Trait.MAGNITUDE);
    if (!((isMagnitude ? call.arguments().get(0) : call) instanceof Call sum && isSplit(sum))) {
      return List.of();
    }
    Operator operator = test.operator();
    boolean hasCeiling = operator.isUpperBound() || operator == Operator.EQUAL;
    boolean hasFloor = operator.flip().isUpperBound() || operator == Operator.EQUAL;
    List<Comparison> bounds = new ArrayList<>();
    if (limit.value() instanceof Long whole) {
      long ceiling = operator == Operator.LESS ? whole - 1 : whole;
      long floor = isMagnitude ? -ceiling : operator == Operator.GREATER ? whole + 1 : whole;
      if (hasCeiling) {
        bounds.add(bound(sum, Operator.LESS_OR_EQUAL, ceiling));
      }
      if (isMagnitude ? hasCeiling : hasFloor) {
        bounds.add(bound(sum, Operator.GREATER_OR_EQUAL, floor));
      }
    } else if (limit.value() instanceof Double fraction && hasCeiling) {
      // The sum is rounded. A floor alone is no use, since NaN from either side is above it.
      double ceiling = Math.nextUp(fraction);
      if (Double.isFinite(ceiling)) {
        bounds.add(bound(sum, Operator.LESS_OR_EQUAL, ceiling));
        if (isMagnitude) {
          bounds.add(bound(sum, Operator.GREATER_OR_EQUAL, -ceiling));
        }
      }
    }
    return bounds;
  }

  private boolean isSplit(Call sum) {
    List<Expression> terms = sum.arguments();
    return sum.has(Trait.ADDITIVE)
        && Lists.all(
            terms, term -> term.type() == SimpleType.DOUBLE || term.type().layout() == Layout.LONG)
        && Lists.any(terms, term -> Predicates.isOn(term, left))
        && Lists.any(terms, term -> Predicates.isOn(term, right));
  }

  /** Makes {@code x + y <= limit} into {@code x - limit <= -y}. */
  private Comparison bound(Call sum, Operator operator, Number limit) {
    int onLeft = Predicates.isOn(sum.arguments().get(0), left) ? 0 : 1;
    boolean isUpper = operator.isUpperBound();
    return new Comparison(
        operator,
        new SumTerm(sum.function(), onLeft, 1, limit, !isUpper).of(sum),
        new SumTerm(sum.function(), 1 - onLeft, -1, 0L, isUpper).of(sum));
  }
}

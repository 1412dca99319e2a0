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
import org.jspecify.annotations.Nullable;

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
        && test.isDeterministic()
        && !test.mayBeHuge())) {
      return List.of();
    }
    boolean isMagnitude = call.has(Trait.MAGNITUDE);
    Expression inner = isMagnitude ? call.arguments().get(0) : call;
    if (!(inner instanceof Call sum && isSplit(sum))) {
      return List.of();
    }
    Number ceiling = ceiling(test.operator(), limit.value());
    Number floor = isMagnitude ? negated(ceiling) : floor(test.operator(), limit.value());
    List<Comparison> bounds = new ArrayList<>();
    if (ceiling != null) {
      bounds.add(bound(sum, Operator.LESS_OR_EQUAL, ceiling));
    }
    if (floor != null) {
      bounds.add(bound(sum, Operator.GREATER_OR_EQUAL, floor));
    }
    return bounds;
  }

  /** A step past the end of the longs wraps around, but no value passes such a test anyway. */
  private static @Nullable Number ceiling(Operator operator, @Nullable Object limit) {
    if (!operator.isUpperBound() && operator != Operator.EQUAL) {
      return null;
    }
    if (limit instanceof Long whole) {
      return operator == Operator.LESS ? whole - 1 : whole;
    }
    // The sum was rounded, and may have been a little more.
    return limit instanceof Double fraction && Double.isFinite(Math.nextUp(fraction))
        ? Math.nextUp(fraction)
        : null;
  }

  /** A floating sum has none, since NaN from either side is above any limit. */
  private static @Nullable Number floor(Operator operator, @Nullable Object limit) {
    if (limit instanceof Long whole
        && (operator.flip().isUpperBound() || operator == Operator.EQUAL)) {
      return operator == Operator.GREATER ? whole + 1 : whole;
    }
    return null;
  }

  private static @Nullable Number negated(@Nullable Number limit) {
    if (limit instanceof Long whole) {
      return -whole;
    }
    return limit == null ? null : -limit.doubleValue();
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
    boolean isCeiling = operator.isUpperBound();
    SumTerm x = new SumTerm(sum.function(), onLeft, /* sign= */ 1, limit, !isCeiling);
    SumTerm y = new SumTerm(sum.function(), 1 - onLeft, /* sign= */ -1, 0L, isCeiling);
    return new Comparison(
        operator, x.of(sum.arguments().get(onLeft)), y.of(sum.arguments().get(1 - onLeft)));
  }
}

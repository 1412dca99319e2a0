package dev.coppice.planner.physical;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A join's condition, divided into equalities to hash and the rest. */
record JoinKeys(List<Comparison> keys, Expression residual) {
  /**
   * A key is computed for every row, so one that can fail is a key only where no other conjunct
   * could be guarding it.
   */
  static JoinKeys of(Join join) {
    Set<Column> left = Plans.outputSet(join.left());
    Set<Column> right = Plans.outputSet(join.right());
    List<Comparison> keys = new ArrayList<>();
    List<Expression> residual = new ArrayList<>();
    for (Expression conjunct : And.conjuncts(join.condition())) {
      boolean first = keys.isEmpty() && residual.isEmpty();
      Predicates.across(conjunct, left, right)
          .filter(test -> test.operator().isEquality() && (first || !test.canThrow()))
          .ifPresentOrElse(keys::add, () -> residual.add(conjunct));
    }
    return new JoinKeys(keys, And.of(residual));
  }
}

package dev.coppice.planner.optimizer.join;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.optimizer.rule.Rule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.JoinType;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.statistics.Estimator;
import java.util.List;
import java.util.Set;

/**
 * Moves a semi or an anti join onto the one dimension that it tests, so that the dimension is small
 * before it meets the facts.
 *
 * <pre>
 * Join SEMI d.week = w.week        Join INNER
 * :- Join INNER               =>   :- Scan sales
 * :  :- Scan sales                 +- Join SEMI d.week = w.week
 * :  +- Scan dates d
 * </pre>
 *
 * One that tests the largest relation stays above, where other joins have thinned it.
 */
public final class PushSemiJoinsDown implements Rule {
  @Override
  public Class<Join> needs() {
    return Join.class;
  }

  @Override
  public Plan apply(Plan plan, RuleContext context) {
    context.estimator().survey(plan);
    return plan.transformUp(Join.class, join -> push(join, context.estimator()));
  }

  private static Plan push(Join join, Estimator estimator) {
    if ((join.type() != JoinType.SEMI && join.type() != JoinType.ANTI)
        || !JoinGraph.isInterior(join.left())
        || join.condition().canThrow()
        || !join.condition().isDeterministic()) {
      return join;
    }
    Set<Column> tested = join.condition().columns();
    join.right().output().forEach(tested::remove);
    List<Plan> relations = JoinGraph.of(join.left()).relations();
    double most = relations.stream().mapToDouble(estimator::rows).max().orElseThrow();
    for (Plan relation : relations) {
      if (estimator.rows(relation) < most && Plans.outputSet(relation).containsAll(tested)) {
        return join.left()
            .transformUp(
                node ->
                    node == relation
                        ? push(join.withInputs(relation, join.right()), estimator)
                        : node);
      }
    }
    return join;
  }
}

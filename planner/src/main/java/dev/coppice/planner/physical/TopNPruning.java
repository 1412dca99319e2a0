package dev.coppice.planner.physical;

import static java.util.Objects.requireNonNull;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.plan.BroadcastJoin;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.JoinType;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.plan.RuntimePruning.TopNFilter;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.TopN;
import dev.coppice.planner.plan.Union;

/**
 * Lets the scan that an ORDER BY ... LIMIT sorts on stop reading files that can't beat the rows in
 * hand.
 */
final class TopNPruning {
  private TopNPruning() {}

  static Plan apply(TopN top) {
    return top.mapChildren(input -> send(input, top.keys().get(0).column(), top));
  }

  private static Plan send(Plan plan, Column column, TopN top) {
    if (!plan.output().contains(column) || !Plans.isDeterministic(plan)) {
      return plan;
    }
    if (plan instanceof Scan scan) {
      return scan.withPruning(
          scan.pruning()
              .withTopN(
                  new TopNFilter(
                      top.id(), top.keys().get(0).withColumn(column), top.keys().size() == 1)));
    }
    if (plan instanceof Project project) {
      return project.definitions().get(column) instanceof Column source
          ? plan.mapChildren(input -> send(input, source, top))
          : plan;
    }
    if (plan instanceof Union union) {
      return plan.mapChildren(
          branch -> send(branch, requireNonNull(union.sourcesIn(branch).get(column)), top));
    }
    if (plan instanceof BroadcastJoin join) {
      // Where the join keeps its built rows, a probe row that is passed over would leave them
      // looking unmatched.
      boolean keepsBuilt =
          join.buildsLeft()
              ? join.type() != JoinType.INNER && join.type() != JoinType.RIGHT
              : join.type().keepsUnmatchedRight();
      return keepsBuilt
          ? plan
          : plan.mapChildren(side -> side == join.probe() ? send(side, column, top) : side);
    }
    return plan instanceof Filter ? plan.mapChildren(input -> send(input, column, top)) : plan;
  }
}

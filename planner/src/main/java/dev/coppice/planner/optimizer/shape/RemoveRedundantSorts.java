package dev.coppice.planner.optimizer.shape;

import dev.coppice.planner.optimizer.rule.Rule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.plan.Sort;

/**
 * Removes a sort whose order nothing can see: beneath a count or another aggregate that ignores
 * order. One beneath a limit, or beneath {@code collect_list}, stays.
 */
public final class RemoveRedundantSorts implements Rule {
  @Override
  public Class<Sort> needs() {
    return Sort.class;
  }

  @Override
  public Plan apply(Plan plan, RuleContext context) {
    return plan.transformDown(
        Aggregate.class,
        aggregate ->
            Plans.dependsOnOrder(aggregate)
                ? aggregate
                : aggregate.mapChildren(RemoveRedundantSorts::unsorted));
  }

  private static Plan unsorted(Plan plan) {
    if (plan instanceof Sort sort) {
      return unsorted(sort.input());
    }
    return (plan instanceof Project || plan instanceof Filter) && Plans.isDeterministic(plan)
        ? plan.mapChildren(RemoveRedundantSorts::unsorted)
        : plan;
  }
}

package dev.coppice.planner.optimizer.filter;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.optimizer.rule.NodeRule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Union;
import java.util.List;

/**
 * Copies a filter into each branch of a union.
 *
 * <pre>
 * Filter a > 1         Union
 * +- Union        =>   :- Filter x > 1
 *                      +- Filter y > 1
 * </pre>
 *
 * A conjunct on {@code rand()} stays above.
 */
public final class PushFilterThroughUnion extends NodeRule<Filter> {
  public PushFilterThroughUnion() {
    super(Filter.class);
  }

  @Override
  protected Plan rewrite(Filter filter, RuleContext context) {
    if (!(filter.input() instanceof Union union)) {
      return filter;
    }
    return Conjuncts.ontoSameRows(filter.condition(), conjunct -> true)
        .move(
            filter,
            moving ->
                union.mapChildren(
                    branch ->
                        Conjuncts.addTo(
                            branch, List.of(And.of(moving).substitute(union.sourcesIn(branch))))));
  }
}

package dev.coppice.planner.optimizer.filter;

import dev.coppice.planner.optimizer.rule.NodeRule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Plan;

/**
 * Merges stacked filters, the lower one's conjuncts first, and drops repeats.
 *
 * <pre>
 * Filter b            Filter a AND b
 * +- Filter a    =>
 * </pre>
 *
 * Nothing merges with a filter on {@code rand()}, and such a conjunct of the upper filter stays
 * above.
 */
public final class CombineFilters extends NodeRule<Filter> {
  public CombineFilters() {
    super(Filter.class);
  }

  @Override
  protected Plan rewrite(Filter filter, RuleContext context) {
    if (!(filter.input() instanceof Filter lower) || !lower.condition().isDeterministic()) {
      return filter;
    }
    return Conjuncts.ontoSameRows(filter.condition(), conjunct -> true)
        .move(filter, moving -> Conjuncts.addTo(lower, moving));
  }
}

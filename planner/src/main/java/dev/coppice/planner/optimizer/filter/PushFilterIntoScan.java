package dev.coppice.planner.optimizer.filter;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.optimizer.rule.NodeRule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Scan;

/**
 * Hands a filter to the scan, which tests it on statistics first, and decodes the other columns
 * only for the rows that pass.
 *
 * <pre>
 * Filter a > 1
 * +- Scan t       =>   Scan t filter: a > 1
 * </pre>
 *
 * A conjunct on {@code rand()} stays above.
 */
public final class PushFilterIntoScan extends NodeRule<Filter> {
  public PushFilterIntoScan() {
    super(Filter.class);
  }

  @Override
  protected Plan rewrite(Filter filter, RuleContext context) {
    if (!(filter.input() instanceof Scan scan)) {
      return filter;
    }
    return Conjuncts.ontoSameRows(filter.condition(), conjunct -> true)
        .move(
            filter,
            moving ->
                scan.withFilters(
                    And.of(Conjuncts.merge(scan.filter(), moving)), scan.partitionFilter()));
  }
}

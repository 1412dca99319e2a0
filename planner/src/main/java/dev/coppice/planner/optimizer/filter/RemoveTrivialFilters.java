package dev.coppice.planner.optimizer.filter;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.optimizer.rule.Rule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.Values;
import dev.coppice.planner.tree.Lists;

/**
 * Removes a filter that is always true, and replaces one that never is, a scan's included, with no
 * rows. {@code a = a} stays, since it drops NULLs.
 */
public final class RemoveTrivialFilters implements Rule {
  @Override
  public Plan apply(Plan plan, RuleContext context) {
    return plan.transformUp(
        node -> {
          if (node instanceof Filter filter && And.conjuncts(filter.condition()).isEmpty()) {
            return filter.input();
          }
          boolean empty =
              (node instanceof Filter filter && isNeverTrue(filter.condition()))
                  || (node instanceof Scan scan && isNeverTrue(scan.filter()));
          return empty ? Values.empty(node.output()) : node;
        });
  }

  private static boolean isNeverTrue(Expression condition) {
    return Lists.any(
        And.conjuncts(condition),
        conjunct -> conjunct instanceof Literal && !conjunct.equals(Literal.TRUE));
  }
}

package dev.coppice.planner.optimizer.filter;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.optimizer.rule.Inlining;
import dev.coppice.planner.optimizer.rule.NodeRule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Expand;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.plan.Unary;
import dev.coppice.planner.tree.Lists;
import java.util.Map;

/**
 * Moves a filter beneath a projection, writing out its aliases.
 *
 * <pre>
 * Filter b > 1                  Project a + 1 AS b
 * +- Project a + 1 AS b    =>   +- Filter a + 1 > 1
 * </pre>
 *
 * Nothing passes a projection of {@code rand()}. Grouping sets count as a projection of the keys
 * that all of them have.
 */
public final class PushFilterThroughProject extends NodeRule<Filter> {
  public PushFilterThroughProject() {
    super(Filter.class);
  }

  @Override
  protected Plan rewrite(Filter filter, RuleContext context) {
    if (!(filter.input() instanceof Project || filter.input() instanceof Expand)
        || !Plans.isDeterministic(filter.input())) {
      return filter;
    }
    Unary project = (Unary) filter.input();
    Map<Column, Expression> aliases =
        project instanceof Expand expand
            ? expand.sameInEverySet()
            : ((Project) project).definitions();
    return Conjuncts.ontoSameRows(
            filter.condition(),
            conjunct ->
                conjunct.readsOnly(aliases.keySet()) && Inlining.staysSmall(conjunct, aliases))
        .move(
            filter,
            moving ->
                project.withInput(
                    Conjuncts.addTo(
                        project.input(),
                        Lists.map(moving, conjunct -> conjunct.substitute(aliases)))));
  }
}

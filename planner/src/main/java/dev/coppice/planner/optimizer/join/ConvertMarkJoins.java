package dev.coppice.planner.optimizer.join;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Not;
import dev.coppice.planner.optimizer.rule.NodeRule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Binding;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.JoinType;
import dev.coppice.planner.plan.Mark;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.tree.Lists;
import java.util.List;

/**
 * Turns an EXISTS or an IN that only filters into a semi join, and NOT EXISTS into an anti join.
 *
 * <pre>
 * Filter mark          Project TRUE AS mark
 * +- Join MARK    =>   +- Join SEMI
 * </pre>
 *
 * NOT IN keeps its mark, which is NULL when either side has a NULL.
 */
public final class ConvertMarkJoins extends NodeRule<Filter> {
  public ConvertMarkJoins() {
    super(Filter.class);
  }

  @Override
  protected Plan rewrite(Filter filter, RuleContext context) {
    if (!(filter.input() instanceof Join join) || join.mark().isEmpty()) {
      return filter;
    }
    Mark mark = join.mark().get();
    List<Expression> conjuncts = And.conjuncts(filter.condition());
    boolean semi = conjuncts.contains(mark.column());
    if (!semi && !(mark.membership().isEmpty() && conjuncts.contains(new Not(mark.column())))) {
      return filter;
    }
    Join converted =
        join.withType(semi ? JoinType.SEMI : JoinType.ANTI)
            .withCondition(And.of(Lists.concat(List.of(join.condition()), mark.membership())));
    return filter.withInput(
        Project.adding(converted, List.of(new Binding<>(mark.column(), Literal.of(semi)))));
  }
}

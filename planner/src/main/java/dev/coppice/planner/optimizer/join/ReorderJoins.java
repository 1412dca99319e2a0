package dev.coppice.planner.optimizer.join;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.optimizer.rule.Rule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.tree.Lists;
import java.util.HashSet;
import java.util.List;

/**
 * Rebuilds each tree of inner joins, always taking the join that is estimated to be cheapest next,
 * and a cross join only when nothing connects.
 *
 * <pre>
 * Join INNER a.x = c.x AND b.y = c.y        Join INNER a.x = c.x
 * :- Join INNER (a, b)                 =>   :- a
 * +- c                                      +- Join INNER b.y = c.y (b, c)
 * </pre>
 *
 * Conjuncts that can fail wait, in their order, for all those that can't. An outer join is never
 * entered.
 */
public final class ReorderJoins implements Rule {
  @Override
  public Class<Join> needs() {
    return Join.class;
  }

  @Override
  public Plan apply(Plan plan, RuleContext context) {
    context.estimator().survey(plan);
    return reorder(plan, context);
  }

  private static Plan reorder(Plan plan, RuleContext context) {
    if (!JoinGraph.isInterior(plan)) {
      return plan.mapChildren(child -> reorder(child, context));
    }
    JoinGraph graph = JoinGraph.of(plan);
    if (graph.relations().size() == 2) {
      return plan.mapChildren(child -> reorder(child, context));
    }
    List<Plan> relations =
        Lists.mapOrSame(graph.relations(), relation -> reorder(relation, context));
    Plan reordered = new GreedyJoiner(relations, graph.conjuncts(), context).joinAll();
    return relations == graph.relations() && shape(reordered).equals(shape(plan))
        ? plan
        : Project.selecting(reordered, plan.output());
  }

  /** Returns which relations join which, whatever the sides and the ids. */
  private static Object shape(Plan plan) {
    if (!JoinGraph.isInterior(plan)) {
      return plan;
    }
    if (plan instanceof Join join) {
      return new HashSet<>(
          List.of(
              shape(join.left()),
              shape(join.right()),
              new HashSet<>(And.conjuncts(join.condition()))));
    }
    return shape(plan.children().get(0));
  }
}

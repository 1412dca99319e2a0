package dev.coppice.planner.optimizer.join;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.JoinType;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * A tree of inner joins taken apart: the relations, and the conjuncts in the order that they were
 * tested.
 */
record JoinGraph(List<Plan> relations, List<Expression> conjuncts) {
  static JoinGraph of(Plan plan) {
    JoinGraph graph = new JoinGraph(new ArrayList<>(), new ArrayList<>());
    graph.add(plan);
    return graph;
  }

  /** Whether a node is inside such a tree, where projections that only pick columns don't count. */
  static boolean isInterior(Plan node) {
    if (node instanceof Project project) {
      return Lists.all(project.bindings(), binding -> binding.column().equals(binding.value()))
          && isInterior(project.input());
    }
    return node instanceof Join join
        && join.type() == JoinType.INNER
        && Plans.isDeterministic(join);
  }

  private void add(Plan node) {
    if (!isInterior(node)) {
      relations.add(node);
      return;
    }
    node.children().forEach(this::add);
    if (node instanceof Join join) {
      conjuncts.addAll(And.conjuncts(join.condition()));
    }
  }
}

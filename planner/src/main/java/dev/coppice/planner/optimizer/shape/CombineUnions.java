package dev.coppice.planner.optimizer.shape;

import dev.coppice.planner.optimizer.rule.NodeRule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Union;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.List;

/** Lifts the branches of a union within a union. One under a DISTINCT stays where it is. */
public final class CombineUnions extends NodeRule<Union> {
  public CombineUnions() {
    super(Union.class);
  }

  @Override
  protected Plan rewrite(Union union, RuleContext context) {
    if (!Lists.any(union.children(), Union.class::isInstance)) {
      return union;
    }
    List<Plan> branches = new ArrayList<>();
    union
        .children()
        .forEach(
            child -> branches.addAll(child instanceof Union ? child.children() : List.of(child)));
    return union.withChildren(branches);
  }
}

package dev.coppice.planner.optimizer.rule;

import dev.coppice.planner.plan.Plan;

/** A rule that rewrites each node of one kind, from the top of the plan down. */
public abstract class NodeRule<N extends Plan> implements Rule {
  private final Class<N> kind;

  protected NodeRule(Class<N> kind) {
    this.kind = kind;
  }

  /** Returns the same node if there is nothing to do. */
  protected abstract Plan rewrite(N node, RuleContext context);

  @Override
  public final Plan apply(Plan plan, RuleContext context) {
    return plan.transformDown(
        kind,
        node -> {
          context.cancellation().check();
          return rewrite(node, context);
        });
  }

  @Override
  public final Class<N> needs() {
    return kind;
  }
}

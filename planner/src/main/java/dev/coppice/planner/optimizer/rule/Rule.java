package dev.coppice.planner.optimizer.rule;

import dev.coppice.planner.plan.Plan;

/**
 * A rewrite that keeps a plan's columns and rows, and never makes it fail where it would have
 * succeeded.
 */
public interface Rule {
  /** Returns the same plan if there is nothing to do. */
  Plan apply(Plan plan, RuleContext context);

  /** Returns the kind of node without which the rule is passed over. */
  default Class<? extends Plan> needs() {
    return Plan.class;
  }

  /** Whether a query can't run without it, so that {@code excluded_rules} refuses it. */
  default boolean isRequired() {
    return false;
  }

  default String name() {
    return getClass().getSimpleName();
  }
}

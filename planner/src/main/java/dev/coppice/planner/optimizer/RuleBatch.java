package dev.coppice.planner.optimizer;

import dev.coppice.planner.optimizer.rule.Rule;
import java.util.List;

/** Rules that run in order, once or until none of them changes the plan. */
record RuleBatch(String name, boolean repeats, List<Rule> rules) {
  static RuleBatch once(String name, Rule... rules) {
    return new RuleBatch(name, false, List.of(rules));
  }

  static RuleBatch toFixedPoint(String name, List<Rule> rules) {
    return new RuleBatch(name, true, rules);
  }
}

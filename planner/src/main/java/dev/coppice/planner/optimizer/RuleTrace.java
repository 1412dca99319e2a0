package dev.coppice.planner.optimizer;

import dev.coppice.planner.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the rules did to one query. */
public final class RuleTrace {
  private final Map<String, Totals> totals = new LinkedHashMap<>();
  private final List<Change> changes = new ArrayList<>();

  /** All the runs of one rule in one batch. */
  public record Totals(String batch, String rule, long runs, long changes, long nanos) {}

  /** A plan as a rule left it. */
  public record Change(String batch, String rule, Plan plan) {}

  void record(String batch, String rule, Plan before, Plan after, long nanos) {
    int changed = before == after ? 0 : 1;
    totals.merge(
        batch + "/" + rule,
        new Totals(batch, rule, 1, changed, nanos),
        (old, run) ->
            new Totals(batch, rule, old.runs() + 1, old.changes() + changed, old.nanos() + nanos));
    if (before != after) {
      changes.add(new Change(batch, rule, after));
    }
  }

  public List<Totals> totals() {
    return List.copyOf(totals.values());
  }

  public List<Change> changes() {
    return changes;
  }
}

package dev.coppice.planner.physical;

import dev.coppice.planner.coercion.Expressions;
import dev.coppice.planner.expression.Ids;
import dev.coppice.planner.optimizer.PlannerSettings;
import dev.coppice.planner.plan.Plan;
import dev.coppice.storage.error.Cancellation;
import java.util.List;

/** Takes an analyzed query through optimization and physical planning. */
public final class Planner {
  private Planner() {}

  public static PlannedQuery plan(
      Plan analyzed,
      Ids ids,
      Expressions expressions,
      PlannerSettings settings,
      Cancellation cancellation) {
    throw new UnsupportedOperationException();
  }

  /** Lists the rules that {@code excluded_rules} may name. */
  public static List<String> optionalRules() {
    throw new UnsupportedOperationException();
  }

  /** Lists the rules without which a query can't run. */
  public static List<String> requiredRules() {
    throw new UnsupportedOperationException();
  }
}

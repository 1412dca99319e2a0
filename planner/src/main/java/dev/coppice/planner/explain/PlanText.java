package dev.coppice.planner.explain;

import dev.coppice.planner.plan.Plan;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/** Draws a plan as a tree, one node a line. */
public final class PlanText {
  private PlanText() {}

  /** Draws the plan, ending each line with what {@code remarks} says of its node. */
  public static List<String> lines(Plan plan, ZoneId zone, Function<Plan, String> remarks) {
    throw new UnsupportedOperationException();
  }
}

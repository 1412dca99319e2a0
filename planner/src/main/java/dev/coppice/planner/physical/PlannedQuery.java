package dev.coppice.planner.physical;

import dev.coppice.planner.optimizer.RuleTrace;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Scan;
import java.util.List;

/**
 * A query at each stage of planning. All stages give the same columns, in the same order.
 *
 * @param eliminatedScans the scans that the optimizer proved needless
 */
public record PlannedQuery(
    Plan analyzed, Plan optimized, Plan physical, List<Scan> eliminatedScans, RuleTrace trace) {}

package dev.coppice.planner.optimizer.rule;

import dev.coppice.planner.coercion.Expressions;
import dev.coppice.planner.expression.Ids;
import dev.coppice.planner.statistics.Estimator;
import dev.coppice.storage.error.Cancellation;
import java.util.HashSet;
import java.util.Set;

/**
 * What the rules share while they work on one query.
 *
 * @param mergedScans the ids of scans that left the plan because another scan does their work
 */
public record RuleContext(
    Ids ids,
    Expressions expressions,
    Cancellation cancellation,
    Estimator estimator,
    Set<Integer> mergedScans) {
  public RuleContext(Ids ids, Expressions expressions, Cancellation cancellation) {
    this(ids, expressions, cancellation, new Estimator(), new HashSet<>());
  }
}

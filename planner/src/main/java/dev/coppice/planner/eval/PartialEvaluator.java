package dev.coppice.planner.eval;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.Vector;

/** Computes an expression for only some rows of a batch, so that the others can't raise errors. */
final class PartialEvaluator {
  private final Evaluator expression;
  private final int[] columns;
  private final boolean canThrow;
  private final Gatherer[] gatherers;

  /** {@code expression} reads batches of just these columns. */
  PartialEvaluator(Evaluator expression, int[] columns, boolean canThrow) {
    this.expression = expression;
    this.columns = columns;
    this.canThrow = canThrow;
    this.gatherers = new Gatherer[columns.length];
    for (int i = 0; i < columns.length; i++) {
      gatherers[i] = new Gatherer();
    }
  }

  boolean canThrow() {
    return canThrow;
  }

  Vector evaluateAll(Batch input) {
    Vector[] picked = new Vector[columns.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = input.column(columns[i]);
    }
    return expression.evaluate(new Batch(input.size(), picked));
  }

  /** Returns one value for each of the first {@code count} of {@code rows}, which ascend. */
  Vector evaluate(Batch input, int[] rows, int count) {
    if (count == input.size()) {
      return evaluateAll(input);
    }
    Vector[] picked = new Vector[columns.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = gatherers[i].gather(input.column(columns[i]), rows, count);
    }
    return expression.evaluate(new Batch(count, picked));
  }
}

package dev.coppice.planner.eval;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.LongBuilder;
import dev.coppice.storage.vector.Vector;

/** Computes a condition, taking it as true for the rows on which it raises a data error. */
final class TentativeEvaluator implements Evaluator {
  /** Errors are slow, so after this many a failing batch passes whole. */
  private static final int MAX_FAILED_ROWS = 64;

  private final PartialEvaluator condition;
  private final LongBuilder answers = new LongBuilder();
  private int failedRows;

  TentativeEvaluator(PartialEvaluator condition) {
    this.condition = condition;
  }

  @Override
  public Vector evaluate(Batch input) {
    try {
      return condition.evaluateAll(input);
    } catch (CoppiceException e) {
      rethrowUnlessDataError(e);
    }
    answers.reset();
    for (int row = 0; row < input.size(); row++) {
      if (failedRows >= MAX_FAILED_ROWS || !tryRow(input, row)) {
        answers.appendLong(1);
      }
    }
    return answers.build();
  }

  private boolean tryRow(Batch input, int row) {
    try {
      answers.append(condition.evaluate(input, new int[] {row}, 1), 0);
      return true;
    } catch (CoppiceException e) {
      rethrowUnlessDataError(e);
      failedRows++;
      return false;
    }
  }

  private static void rethrowUnlessDataError(CoppiceException error) {
    if (!error.state().isDataError()) {
      throw error;
    }
  }
}

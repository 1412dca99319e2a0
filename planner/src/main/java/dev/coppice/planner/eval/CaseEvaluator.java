package dev.coppice.planner.eval;

import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Expression;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Deals the rows out among the branches of a CASE, and merges what each branch computes. */
final class CaseEvaluator implements Evaluator {
  private record Branch(PartialEvaluator condition, PartialEvaluator result, Scratch rows) {}

  private final List<Branch> branches = new ArrayList<>();
  private final PartialEvaluator otherwise;
  private final Merger merger;
  private final Scratch remaining = new Scratch();
  private final Scratch truths = new Scratch();

  CaseEvaluator(Case choice, Function<Expression, PartialEvaluator> compiler) {
    for (Case.When when : choice.branches()) {
      branches.add(
          new Branch(
              compiler.apply(when.condition()), compiler.apply(when.result()), new Scratch()));
    }
    otherwise = compiler.apply(choice.otherwise());
    merger = new Merger(choice.type());
  }

  @Override
  public Vector evaluate(Batch input) {
    int count = input.size();
    int[] open = remaining.allRows(count);
    merger.start(count);
    for (int i = 0; i < branches.size() && count > 0; i++) {
      Branch branch = branches.get(i);
      int[] taken = branch.rows.ints(count);
      int matches =
          split(
              (LongVector) truths.flatten(branch.condition.evaluate(input, open, count)),
              open,
              taken);
      count -= matches;
      if (matches > 0) {
        merger.add(branch.result.evaluate(input, taken, matches), taken);
      }
    }
    if (count > 0) {
      merger.add(otherwise.evaluate(input, open, count), open);
    }
    return merger.finish();
  }

  /** Moves the rows that are true from {@code open} to {@code taken}, and returns how many. */
  private static int split(LongVector truths, int[] open, int[] taken) {
    long[] values = truths.values();
    boolean[] nulls = truths.nulls();
    int size = truths.size();
    int matches = 0;
    for (int i = 0; i < size; i++) {
      int row = open[i];
      taken[matches] = row;
      open[i - matches] = row;
      matches += (int) values[i] & (nulls != null && nulls[i] ? 0 : 1);
    }
    return matches;
  }
}

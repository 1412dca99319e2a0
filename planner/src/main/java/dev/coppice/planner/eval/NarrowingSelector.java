package dev.coppice.planner.eval;

import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.List;

/** Selects by a conjunction, testing each condition only on the rows that passed those before. */
final class NarrowingSelector implements Selector {
  private final List<PartialEvaluator> conditions;
  private final List<TrueRows> trueRows;
  private final Scratch scratch = new Scratch();

  NarrowingSelector(List<PartialEvaluator> conditions) {
    this.conditions = conditions;
    this.trueRows = Lists.map(conditions, condition -> new TrueRows());
  }

  @Override
  public int select(Batch input, int[] selected) {
    int count = input.size();
    for (int step = 0; step < conditions.size() && count > 0; step++) {
      Vector truths = conditions.get(step).evaluate(input, selected, count);
      if (count == input.size()) {
        count = trueRows.get(step).find(truths, selected);
      } else {
        int[] kept = scratch.ints(count);
        count = trueRows.get(step).find(truths, kept);
        for (int i = 0; i < count; i++) {
          selected[i] = selected[kept[i]];
        }
      }
    }
    return count;
  }
}

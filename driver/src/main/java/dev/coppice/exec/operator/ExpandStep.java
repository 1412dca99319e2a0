package dev.coppice.exec.operator;

import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.Step;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.plan.Expand;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Repeats each batch once for each grouping set. */
public final class ExpandStep implements Step {
  private final List<Step> sets;
  private Batch input = BatchStream.NO_ROWS;
  private int next;

  public ExpandStep(Expand expand, Context context) {
    List<Column> inputs = expand.input().output();
    sets = Lists.map(expand.sets(), set -> context.projection(Lists.concat(inputs, set), inputs));
  }

  @Override
  public Batch apply(Batch input) {
    this.input = input;
    next = 1;
    return sets.get(0).apply(input);
  }

  @Override
  public @Nullable Batch more() {
    return next < sets.size() ? sets.get(next++).apply(input) : null;
  }
}

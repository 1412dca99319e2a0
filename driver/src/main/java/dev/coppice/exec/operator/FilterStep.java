package dev.coppice.exec.operator;

import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.Step;
import dev.coppice.planner.eval.Selector;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.storage.vector.Batch;
import java.util.List;

/** Keeps the rows that satisfy a condition, gathering only the columns that are used above. */
public final class FilterStep implements Step {
  private final Selector selector;
  private final RowPicker picker;
  private int[] selected = {};

  public FilterStep(Expression condition, List<Column> inputs, List<Column> kept, Context context) {
    selector = context.selector(condition, inputs);
    picker = RowPicker.of(kept, inputs);
  }

  @Override
  public Batch apply(Batch input) {
    selected = selected.length < input.size() ? new int[input.size()] : selected;
    int count = selector.select(input, selected);
    return count == 0 ? BatchStream.NO_ROWS : picker.keep(input, selected, count);
  }

  /** Returns where the rows of the latest result were in its input. */
  public int[] selected() {
    return selected;
  }
}

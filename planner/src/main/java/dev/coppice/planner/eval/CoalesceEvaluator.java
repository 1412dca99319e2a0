package dev.coppice.planner.eval;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Asks each operand only about the rows that are still NULL. */
final class CoalesceEvaluator implements Evaluator {
  private final List<PartialEvaluator> operands;
  private final List<Scratch> rowsAsked = new ArrayList<>();
  private final Merger merger;

  CoalesceEvaluator(DataType type, List<PartialEvaluator> operands) {
    this.operands = operands;
    this.merger = new Merger(type);
    for (int i = 0; i < operands.size(); i++) {
      rowsAsked.add(new Scratch());
    }
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector values = operands.get(0).evaluateAll(input);
    if (!values.mayHaveNulls()) {
      return values;
    }
    int[] rows = rowsAsked.get(0).allRows(input.size());
    merger.start(input.size());
    merger.add(values, rows);
    for (int i = 1; i < operands.size() && values.mayHaveNulls(); i++) {
      int[] stillNull = rowsAsked.get(i).ints(values.size());
      int count = 0;
      for (int j = 0; j < values.size(); j++) {
        stillNull[count] = rows[j];
        count += values.isNull(j) ? 1 : 0;
      }
      if (count == 0) {
        break;
      }
      rows = stillNull;
      values = operands.get(i).evaluate(input, rows, count);
      merger.add(values, rows);
    }
    return merger.finish();
  }
}

package dev.coppice.exec.pipeline;

import dev.coppice.exec.memory.RowPicker;
import dev.coppice.planner.eval.Evaluator;
import dev.coppice.planner.eval.Interpreter;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes expressions with the interpreter, and passes plain columns through. */
final class Projection implements Step {
  private final int[] passed;
  private final @Nullable Evaluator[] evaluators;

  Projection(List<? extends Expression> expressions, List<Column> inputs) {
    List<Column> plain = new ArrayList<>();
    evaluators = new Evaluator[expressions.size()];
    for (int i = 0; i < evaluators.length; i++) {
      if (expressions.get(i) instanceof Column column) {
        plain.add(column);
      } else {
        evaluators[i] = Interpreter.evaluator(expressions.get(i), inputs);
      }
    }
    passed = RowPicker.positions(plain, inputs);
  }

  @Override
  public Batch apply(Batch input) {
    Vector[] columns = new Vector[evaluators.length];
    for (int i = 0, next = 0; i < columns.length; i++) {
      Evaluator evaluator = evaluators[i];
      columns[i] = evaluator == null ? input.column(passed[next++]) : evaluator.evaluate(input);
    }
    return new Batch(input.size(), columns);
  }
}

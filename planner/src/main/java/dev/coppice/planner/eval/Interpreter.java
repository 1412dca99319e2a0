package dev.coppice.planner.eval;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.storage.type.Boxed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions into trees of vector kernels. {@code inputs} names the columns of the batches.
 */
public final class Interpreter {
  private Interpreter() {}

  public static Evaluator evaluator(Expression expression, List<Column> inputs) {
    throw new UnsupportedOperationException();
  }

  public static Selector selector(Expression condition, List<Column> inputs) {
    throw new UnsupportedOperationException();
  }

  /** Computes an expression that reads no column, and returns its {@link Boxed} value. */
  public static @Nullable Object evaluateConstant(Expression expression) {
    throw new UnsupportedOperationException();
  }
}

package dev.coppice.planner.window;

import dev.coppice.planner.coercion.Expressions;
import dev.coppice.planner.expression.Expression;
import java.util.List;

/** The functions that need OVER, by lower-case name. */
public final class WindowFunctions {
  private WindowFunctions() {}

  /** Lists them, without the aggregates, which {@link #call} takes too. */
  public static List<String> names() {
    throw new UnsupportedOperationException();
  }

  /** Binds a window function or an aggregate, casting its arguments as needed. */
  public static WindowCall call(
      String name,
      List<Expression> arguments,
      Frame frame,
      boolean ignoreNulls,
      Expressions expressions) {
    throw new UnsupportedOperationException();
  }
}

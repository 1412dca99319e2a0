package dev.coppice.planner.aggregate;

import dev.coppice.planner.coercion.Expressions;
import dev.coppice.planner.expression.Expression;
import java.util.List;

/** The aggregate functions, by lower-case name. */
public final class Aggregates {
  private Aggregates() {}

  /** Lists the names that SQL can call. */
  public static List<String> names() {
    throw new UnsupportedOperationException();
  }

  /** Binds a call, casting its arguments as needed. It is not DISTINCT, and its filter is TRUE. */
  public static AggregateCall call(
      String name, List<Expression> arguments, Expressions expressions) {
    throw new UnsupportedOperationException();
  }

  /** The value of a scalar subquery: that of its one row, NULL for none, and an error for more. */
  public static AggregateCall singleValue(Expression argument) {
    throw new UnsupportedOperationException();
  }
}

package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import java.util.function.UnaryOperator;

/** A column, and what computes it. */
public record Binding<T>(Column column, T value) {
  /** Passes a column through a {@link Project}. */
  public static Binding<Expression> of(Column column) {
    return new Binding<>(column, column);
  }

  public Binding<T> map(UnaryOperator<T> rewrite) {
    return new Binding<>(column, rewrite.apply(value));
  }
}

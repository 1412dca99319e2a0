package dev.coppice.planner.window;

import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.tree.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/** A window function with its frame, which rankings, {@code lag} and {@code lead} ignore. */
public record WindowCall(
    WindowFunction function, List<Expression> arguments, Frame frame, boolean ignoreNulls) {
  public WindowCall mapExpressions(UnaryOperator<Expression> rewrite) {
    return new WindowCall(
        function, Lists.map(arguments, rewrite), frame.mapExpressions(rewrite), ignoreNulls);
  }

  public List<Expression> expressions() {
    return Lists.concat(arguments, frame.expressions());
  }
}

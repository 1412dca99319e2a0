package dev.coppice.planner.eval;

import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.storage.error.CoppiceException;
import java.util.List;
import java.util.Optional;

/** Computes expressions while planning, where an error must not surface. */
public final class Constants {
  private Constants() {}

  /** Returns nothing if the expression reads a column, is not deterministic, or fails. */
  public static Optional<Literal> valueOf(Expression expression) {
    if (expression instanceof Literal literal) {
      return Optional.of(literal);
    }
    if (!expression.readsOnly(List.of()) || !expression.isDeterministic()) {
      return Optional.empty();
    }
    try {
      return Optional.of(new Literal(Interpreter.evaluateConstant(expression), expression.type()));
    } catch (CoppiceException e) {
      return Optional.empty();
    }
  }
}

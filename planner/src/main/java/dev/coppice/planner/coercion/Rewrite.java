package dev.coppice.planner.coercion;

import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.function.library.Signature;
import java.util.List;

/** A function that has no body of its own, because it is another way to write some expression. */
record Rewrite(Signature signature, String description, Rule rule) {
  /**
   * Builds the expression, given the name that was called and arguments that suit the signature.
   */
  interface Rule {
    Expression apply(Expressions sql, String name, List<Expression> arguments);
  }

  static Rewrite define(String signature, String description, Rule rule) {
    return new Rewrite(new Signature(signature), description, rule);
  }
}

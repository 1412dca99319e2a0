package dev.coppice.exec.codegen;

import dev.coppice.planner.expression.Expression;
import java.util.ArrayList;
import java.util.List;

/** What a loop takes from outside: vectors that the interpreter supplies, and constants. */
final class Operands {
  private final List<Expression> inputs = new ArrayList<>();
  private final List<Object> constants = new ArrayList<>();
  private final List<Class<?>> constantTypes = new ArrayList<>();

  /** Returns the position of a vector. */
  int input(Expression expression) {
    if (!inputs.contains(expression)) {
      inputs.add(expression);
    }
    return inputs.indexOf(expression);
  }

  /**
   * Returns the name of the field that holds a constant. Equal ones stay apart, so that the source
   * doesn't depend on their values.
   */
  String constant(Object value, Class<?> type) {
    constants.add(value);
    constantTypes.add(type);
    return "constant" + (constants.size() - 1);
  }

  List<Expression> inputs() {
    return inputs;
  }

  List<Object> constants() {
    return constants;
  }

  List<Class<?>> constantTypes() {
    return constantTypes;
  }
}

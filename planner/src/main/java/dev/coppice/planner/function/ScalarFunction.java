package dev.coppice.planner.function;

import dev.coppice.storage.type.DataType;

/**
 * A function bound to the types of its arguments. Two are equal when they compute the same thing.
 * Operators are named by their signs, such as {@code +} and {@code ||}; the test behind {@code a
 * LIKE b} is {@code like}.
 */
public interface ScalarFunction {
  String name();

  DataType returnType();

  /** Whether the same arguments always give the same result. */
  boolean isDeterministic();

  /** Whether some arguments raise an error, as overflow does. */
  boolean canThrow();

  /** Whether a NULL in any argument always makes the result NULL. */
  boolean propagatesNull();
}

package dev.coppice.planner.expression;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;

/** The built-in expressions of type BOOLEAN. They follow SQL's three-valued logic. */
public sealed interface Condition extends Expression
    permits Comparison, And, Or, Not, IsNull, InList, Tentative {
  @Override
  default DataType type() {
    return SimpleType.BOOLEAN;
  }
}

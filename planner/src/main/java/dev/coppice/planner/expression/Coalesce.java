package dev.coppice.planner.expression;

import dev.coppice.storage.type.DataType;
import java.util.List;

/** The first operand that is not NULL. Later ones can't raise an error. */
public record Coalesce(List<Expression> children) implements Expression {
  @Override
  public DataType type() {
    return children.get(0).type();
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return new Coalesce(children);
  }
}

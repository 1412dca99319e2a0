package dev.coppice.planner.expression;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.StructType;
import java.util.List;

/** One field of a struct. */
public record GetField(Expression struct, int index) implements Expression {
  public Field field() {
    return ((StructType) struct.type()).fields().get(index);
  }

  @Override
  public DataType type() {
    return field().type();
  }

  @Override
  public List<Expression> children() {
    return List.of(struct);
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return new GetField(children.get(0), index);
  }
}

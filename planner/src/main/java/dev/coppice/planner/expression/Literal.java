package dev.coppice.planner.expression;

import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constant, with its value as {@link Boxed} describes. */
public record Literal(@Nullable Object value, DataType type) implements Expression {
  public static final Literal TRUE = new Literal(1L, SimpleType.BOOLEAN);
  public static final Literal FALSE = new Literal(0L, SimpleType.BOOLEAN);
  public static final Literal UNKNOWN = nullOf(SimpleType.BOOLEAN);

  public static Literal nullOf(DataType type) {
    return new Literal(null, type);
  }

  public static Literal of(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Literal ofInt(int value) {
    return new Literal((long) value, SimpleType.INT);
  }

  public static Literal ofBigint(long value) {
    return new Literal(value, SimpleType.BIGINT);
  }

  public static Literal of(String value) {
    return new Literal(Bytes.of(value), SimpleType.STRING);
  }

  public boolean isNull() {
    return value == null;
  }

  @Override
  public List<Expression> children() {
    return List.of();
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return this;
  }
}

package dev.coppice.engine;

import dev.coppice.planner.expression.Literal;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;

/**
 * The value of a parameter.
 *
 * @param withoutZone what it is where a type without a zone is wanted: a JDBC timestamp stands for
 *     an instant or for a clock reading, depending on what it is compared with
 */
public record Argument(Literal value, Literal withoutZone) {
  public static final Argument NULL = new Argument(Literal.nullOf(SimpleType.VOID));

  public Argument(Literal value) {
    this(value, value);
  }

  Literal valueFor(DataType place) {
    return place == SimpleType.TIMESTAMP_NTZ || place == SimpleType.DATE ? withoutZone : value;
  }
}

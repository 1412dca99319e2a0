package dev.coppice.planner.expression;

import dev.coppice.storage.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column of a plan. The id alone tells columns apart; the name is for display. */
public record Column(int id, String name, DataType type) implements Expression {
  /** Maps each of some columns to the column at the same position among others. */
  public static Map<Column, Column> byPosition(List<Column> from, List<Column> to) {
    Map<Column, Column> pairs = new LinkedHashMap<>();
    for (int i = 0; i < from.size(); i++) {
      pairs.put(from.get(i), to.get(i));
    }
    return pairs;
  }

  @Override
  public List<Expression> children() {
    return List.of();
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column column && id == column.id;
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return name + "#" + id;
  }
}

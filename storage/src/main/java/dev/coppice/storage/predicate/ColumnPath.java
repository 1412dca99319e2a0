package dev.coppice.storage.predicate;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.Field;
import java.util.List;

/** A column by name, or a field of a struct column at any depth. Names match in any case. */
public record ColumnPath(List<String> names, DataType type) {
  public static ColumnPath of(Field column) {
    return new ColumnPath(List.of(column.name()), column.type());
  }
}

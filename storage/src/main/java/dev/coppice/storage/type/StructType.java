package dev.coppice.storage.type;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Named fields in order. */
public record StructType(List<Field> fields) implements DataType {
  public StructType {
    fields = List.copyOf(fields);
  }

  /** Returns the position of the field with this name in any case, or -1. */
  public int indexOf(String name) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public Layout layout() {
    return Layout.STRUCT;
  }

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> field.name() + ":" + field.type())
        .collect(joining(",", "STRUCT<", ">"));
  }
}

package dev.coppice.storage.type;

import java.util.List;

/** Keys with their values, held as an array of entries. */
public record MapType(DataType key, DataType value) implements DataType {
  public StructType entry() {
    return new StructType(List.of(new Field("key", key), new Field("value", value)));
  }

  @Override
  public Layout layout() {
    return Layout.ARRAY;
  }

  @Override
  public String toString() {
    return "MAP<" + key + "," + value + ">";
  }
}

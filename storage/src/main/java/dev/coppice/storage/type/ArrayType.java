package dev.coppice.storage.type;

/** A list of values of one type. */
public record ArrayType(DataType element) implements DataType {
  @Override
  public Layout layout() {
    return Layout.ARRAY;
  }

  @Override
  public String toString() {
    return "ARRAY<" + element + ">";
  }
}

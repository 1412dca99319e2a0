package dev.coppice.storage.vector;

import dev.coppice.storage.type.StructType;
import java.util.List;

/** Builds a {@link StructVector}: append to each {@link #field}, then call {@link #endStruct}. */
public final class StructBuilder extends VectorBuilder {
  private final List<VectorBuilder> fields;

  StructBuilder(StructType type) {
    fields = type.fields().stream().map(field -> VectorBuilder.of(field.type())).toList();
  }

  public VectorBuilder field(int index) {
    return fields.get(index);
  }

  public void endStruct() {
    claim(1);
  }

  @Override
  public void appendNull() {
    super.appendNull();
    fields.forEach(VectorBuilder::appendNull);
  }

  @Override
  public StructVector build() {
    return new StructVector(
        size(), fields.stream().<Vector>map(VectorBuilder::build).toList(), nulls());
  }

  @Override
  public void reset() {
    super.reset();
    fields.forEach(VectorBuilder::reset);
  }

  @Override
  public long retainedBytes() {
    return size() + fields.stream().mapToLong(VectorBuilder::retainedBytes).sum();
  }

  @Override
  void unbox(Object value) {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).appendBoxed(((List<?>) value).get(i));
    }
    endStruct();
  }

  @Override
  void copy(FlatVector source, int row) {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).append(((StructVector) source).fields().get(i), row);
    }
    endStruct();
  }

  @Override
  void resize(int capacity) {}
}

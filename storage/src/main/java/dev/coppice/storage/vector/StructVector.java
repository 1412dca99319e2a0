package dev.coppice.storage.vector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs as one vector for each field. Where the struct is NULL, so is every field. */
public final class StructVector extends FlatVector {
  private final List<Vector> fields;

  public StructVector(int size, List<Vector> fields, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.fields = fields;
  }

  public List<Vector> fields() {
    return fields;
  }

  @Override
  Object box(int row) {
    return fields.stream().map(field -> field.getBoxed(row)).toList();
  }
}

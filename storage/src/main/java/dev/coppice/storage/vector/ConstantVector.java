package dev.coppice.storage.vector;

import dev.coppice.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/** One value for every row: a literal, a partition key, or a column that a file lacks. */
public final class ConstantVector extends Vector {
  private final FlatVector value;

  /** Repeats the first row of {@code value}. */
  public ConstantVector(int size, FlatVector value) {
    super(size);
    this.value = value;
  }

  public static ConstantVector of(DataType type, @Nullable Object boxed, int size) {
    VectorBuilder builder = VectorBuilder.of(type);
    builder.appendBoxed(boxed);
    return new ConstantVector(size, builder.build());
  }

  public ConstantVector withSize(int size) {
    return size == size() ? this : new ConstantVector(size, value);
  }

  @Override
  public boolean mayHaveNulls() {
    return value.isNull(0);
  }

  @Override
  public FlatVector flat() {
    return value;
  }

  @Override
  public int position(int row) {
    return 0;
  }
}

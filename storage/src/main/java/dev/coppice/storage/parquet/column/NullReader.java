package dev.coppice.storage.parquet.column;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.Vector;

/** Stands for a column that the file lacks. */
final class NullReader implements ColumnReader {
  private final ConstantVector nulls;

  NullReader(DataType type) {
    nulls = ConstantVector.of(type, null, 0);
  }

  @Override
  public void rewind() {}

  @Override
  public Vector read(long firstRow, int count) {
    return nulls.withSize(count);
  }

  @Override
  public Vector read(long firstRow, int[] rows, int count) {
    return nulls.withSize(count);
  }
}

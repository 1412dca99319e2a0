package dev.coppice.storage.parquet.column;

import dev.coppice.storage.vector.Vector;

/** Reads a column of the current row group. Each read starts after the rows of the one before. */
public interface ColumnReader {
  /** Forgets its place, because the leaves have moved to another row group. */
  void rewind();

  Vector read(long firstRow, int count);

  /** Reads some of the rows, given in ascending order and counted from the first. */
  Vector read(long firstRow, int[] rows, int count);

  /**
   * Returns for how many rows from this one a long run of one value is known to go on, or else 0.
   */
  default int restOfLongRun(long row) {
    return 0;
  }
}

package dev.coppice.storage.parquet.column;

import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.Vector;

/**
 * Reads a nested column, or a part of one, whose shape comes from the levels of a leaf below it.
 */
abstract class NestedReader implements ColumnReader {
  private final Gatherer gatherer = new Gatherer();

  /** Returns the levels behind the latest read. */
  abstract Levels levels();

  @Override
  public final Vector read(long firstRow, int[] rows, int count) {
    return gatherer.gather(read(firstRow, rows[count - 1] + 1), rows, count);
  }

  static Vector checkSize(Vector part, int size) {
    if (part.size() != size) {
      throw FormatException.unreadable("its nested fields disagree on their number of values");
    }
    return part;
  }
}

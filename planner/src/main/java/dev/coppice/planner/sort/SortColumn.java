package dev.coppice.planner.sort;

import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.vector.ArrayVector;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.StructVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorOrder;
import dev.coppice.storage.vector.WideVector;
import java.util.List;

/** A column of a batch to sort by. */
public record SortColumn(int index, boolean descending, boolean nullsFirst) {
  /** Compares two values of this column by their place in the sort. */
  @PerRow
  public int compare(Vector left, int leftRow, Vector right, int rightRow) {
    int order = VectorOrder.compare(left, leftRow, right, rightRow);
    if (descending == nullsFirst && (left.isNull(leftRow) || right.isNull(rightRow))) {
      return descending ? order : -order;
    }
    return descending ? -order : order;
  }

  /**
   * Writes a long for each row from {@code from} up to {@code to}. A row with a smaller one sorts
   * earlier, in any batch; rows with the same one may still differ.
   */
  public void prefixes(Vector values, int from, int to, long[] prefixes) {
    long inversion = descending ? -1 : 0;
    if (values instanceof LongVector longs) {
      long[] numbers = longs.values();
      for (int i = 0; i < to - from; i++) {
        prefixes[i] = numbers[from + i] ^ inversion;
      }
    } else if (values instanceof DictionaryVector coded
        && coded.flat() instanceof LongVector longs) {
      long[] numbers = longs.values();
      int[] ids = coded.ids();
      for (int i = 0; i < to - from; i++) {
        prefixes[i] = numbers[ids[from + i]] ^ inversion;
      }
    } else {
      FlatVector flat = values.flat();
      for (int row = from; row < to; row++) {
        int position = values.position(row);
        prefixes[row - from] = flat.isNull(position) ? 0 : prefix(flat, position) ^ inversion;
      }
    }
    for (int row = from; values.mayHaveNulls() && row < to; row++) {
      if (values.isNull(row)) {
        prefixes[row - from] = nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
      }
    }
  }

  /**
   * Whether no row sorts before its predecessor, among as many as there are flags. Flagged rows are
   * passed over, and those that sort after their predecessor are flagged for the next key.
   */
  public boolean ascends(Vector values, int from, boolean[] isSettled) {
    if (values instanceof LongVector longs && !longs.mayHaveNulls()) {
      long[] numbers = longs.values();
      long inversion = descending ? -1 : 0;
      for (int i = 1; i < isSettled.length; i++) {
        long before = numbers[from + i - 1] ^ inversion;
        long own = numbers[from + i] ^ inversion;
        if (before > own && !isSettled[i]) {
          return false;
        }
        isSettled[i] |= before < own;
      }
      return true;
    }
    for (int i = 1; i < isSettled.length; i++) {
      int order = isSettled[i] ? -1 : compare(values, from + i - 1, values, from + i);
      if (order > 0) {
        return false;
      }
      isSettled[i] = order < 0;
    }
    return true;
  }

  private static long prefix(FlatVector values, int row) {
    if (values instanceof WideVector wide) {
      long low = wide.lows()[row];
      long high = wide.highs()[row];
      return high == low >> 63 ? low : Long.MAX_VALUE ^ (high >> 63);
    }
    boolean isNested = values instanceof ArrayVector || values instanceof StructVector;
    return isNested ? 0 : RowSorter.prefix(values, row, 0);
  }

  /** Compares two rows by the columns from {@code first} on. */
  @PerRow
  public static int compare(
      List<SortColumn> columns, int first, Batch left, int leftRow, Batch right, int rightRow) {
    for (int i = first; i < columns.size(); i++) {
      SortColumn column = columns.get(i);
      int order =
          column.compare(left.column(column.index), leftRow, right.column(column.index), rightRow);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}

package dev.coppice.planner.eval;

import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Finds the rows where a boolean is true, for one batch after another. */
final class TrueRows {
  /** When fewer than one row in this many pass, a branch is predicted well and costs least. */
  private static final int RARE = 64;

  private boolean wereRare;

  /** Writes their positions, and returns how many there are. */
  int find(Vector truths, int[] selected) {
    int count = findAll(truths, selected);
    wereRare = count < truths.size() / RARE;
    return count;
  }

  private int findAll(Vector truths, int[] selected) {
    int size = truths.size();
    long[] values = ((LongVector) truths.flat()).values();
    boolean[] nulls = truths.mayHaveNulls() ? truths.flat().nulls() : null;
    if (truths instanceof DictionaryVector coded) {
      return wereRare
          ? findRare(values, nulls, coded.ids(), selected, size)
          : findCoded(values, nulls, coded.ids(), selected, size);
    }
    if (truths instanceof FlatVector) {
      return findFlat(values, nulls, selected, size);
    }
    return Selector.firstRows(truths.isNull(0) || values[0] == 0 ? 0 : size, selected);
  }

  private static int findRare(
      long[] values, boolean @Nullable [] nulls, int[] ids, int[] selected, int size) {
    int count = 0;
    for (int row = 0; row < size; row++) {
      if (values[ids[row]] != 0 && (nulls == null || !nulls[ids[row]])) {
        selected[count++] = row;
      }
    }
    return count;
  }

  /** Each row is written, and only a true one is counted, so there is no branch to mispredict. */
  private static int findFlat(long[] values, boolean @Nullable [] nulls, int[] selected, int size) {
    int count = 0;
    if (nulls == null) {
      for (int row = 0; row < size; row++) {
        selected[count] = row;
        count += (int) values[row];
      }
    } else {
      for (int row = 0; row < size; row++) {
        selected[count] = row;
        count += (int) values[row] & (nulls[row] ? 0 : 1);
      }
    }
    return count;
  }

  private static int findCoded(
      long[] values, boolean @Nullable [] nulls, int[] ids, int[] selected, int size) {
    int count = 0;
    if (nulls == null) {
      for (int row = 0; row < size; row++) {
        selected[count] = row;
        count += (int) values[ids[row]];
      }
    } else {
      for (int row = 0; row < size; row++) {
        selected[count] = row;
        count += (int) values[ids[row]] & (nulls[ids[row]] ? 0 : 1);
      }
    }
    return count;
  }
}

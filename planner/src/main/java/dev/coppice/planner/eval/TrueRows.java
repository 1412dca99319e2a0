package dev.coppice.planner.eval;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows where a boolean is true. Each row is written, and only a true one is counted.
 */
final class TrueRows implements Selector {
  private final Evaluator condition;

  TrueRows(Evaluator condition) {
    this.condition = condition;
  }

  @Override
  public int select(Batch input, int[] selected) {
    return find(condition.evaluate(input), selected);
  }

  static int find(Vector truths, int[] selected) {
    int size = truths.size();
    long[] values = ((LongVector) truths.flat()).values();
    boolean[] nulls = truths.mayHaveNulls() ? truths.flat().nulls() : null;
    if (truths instanceof DictionaryVector coded) {
      return findCoded(values, nulls, coded.ids(), selected, size);
    }
    if (truths instanceof FlatVector) {
      return findFlat(values, nulls, selected, size);
    }
    int count = truths.isNull(0) || values[0] == 0 ? 0 : size;
    for (int row = 0; row < count; row++) {
      selected[row] = row;
    }
    return count;
  }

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

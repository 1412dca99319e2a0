package dev.coppice.planner.eval;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** AND and OR in three-valued logic. A row is settled by the first false, or the first true. */
final class LogicEvaluator implements Evaluator {
  /** Gathering the open rows pays only when they are fewer than one in this many. */
  private static final int SPARSE = 4;

  /**
   * XOR with this makes an operand 1 where it settles a row, and turns that back into the answer.
   */
  private final long flip;

  private final List<PartialEvaluator> operands;
  private final Scratch operand = new Scratch();
  private final Scratch result = new Scratch();
  private long[] settled = {};
  private boolean @Nullable [] unknown;

  LogicEvaluator(boolean isOr, List<PartialEvaluator> operands) {
    this.flip = isOr ? 0 : 1;
    this.operands = operands;
  }

  @Override
  public Vector evaluate(Batch input) {
    int size = input.size();
    settled = result.longs(size);
    Arrays.fill(settled, 0, size, 0);
    unknown = null;
    int open = size;
    for (int i = 0; i < operands.size() && open > 0; i++) {
      PartialEvaluator next = operands.get(i);
      if (open == size || (!next.canThrow() && open > size / SPARSE)) {
        mergeAll((LongVector) operand.flatten(next.evaluateAll(input)), size);
      } else {
        int[] rows = openRows(size);
        mergeSome((LongVector) operand.flatten(next.evaluate(input, rows, open)), rows, size);
      }
      open = i + 1 < operands.size() ? countOpen(size) : 0;
    }
    return finish(size);
  }

  private void mergeAll(LongVector truths, int size) {
    long[] values = truths.values();
    long[] done = settled;
    boolean[] nulls = truths.nulls();
    if (nulls == null) {
      for (int row = 0; row < size; row++) {
        done[row] |= values[row] ^ flip;
      }
      return;
    }
    boolean[] sawNull = unknown(size);
    for (int row = 0; row < size; row++) {
      done[row] |= (values[row] ^ flip) & (nulls[row] ? 0 : 1);
      sawNull[row] |= nulls[row];
    }
  }

  private void mergeSome(LongVector truths, int[] rows, int size) {
    long[] values = truths.values();
    for (int i = 0; i < truths.size(); i++) {
      if (truths.isNull(i)) {
        unknown(size)[rows[i]] = true;
      } else {
        settled[rows[i]] = values[i] ^ flip;
      }
    }
  }

  private boolean[] unknown(int size) {
    if (unknown == null) {
      unknown = result.nulls(size);
      Arrays.fill(unknown, 0, size, false);
    }
    return unknown;
  }

  private int countOpen(int size) {
    long[] done = settled;
    long count = 0;
    for (int row = 0; row < size; row++) {
      count += done[row];
    }
    return size - (int) count;
  }

  private int[] openRows(int size) {
    long[] done = settled;
    int[] rows = result.ints(size);
    int count = 0;
    for (int row = 0; row < size; row++) {
      rows[count] = row;
      count += 1 - (int) done[row];
    }
    return rows;
  }

  private Vector finish(int size) {
    long[] done = settled;
    boolean[] nulls = unknown;
    for (int row = 0; nulls != null && row < size; row++) {
      nulls[row] &= done[row] == 0;
    }
    for (int row = 0; row < size; row++) {
      done[row] ^= flip;
    }
    return new LongVector(size, done, nulls);
  }
}

package dev.coppice.exec.window;

import dev.coppice.planner.eval.BranchFree;
import dev.coppice.storage.jit.PerRow;
import java.util.Arrays;

/** The few smallest values that each partition has had, in a heap with the greatest on top. */
final class BestValues {
  /** Heaps for more values than these must be paid for by rows. Without one, any value passes. */
  private static final int FREE_VALUES = 1 << 16;

  private static final int MAX_VALUES = 1 << 28;

  private final int each;
  private final boolean distinct;
  private long[] heaps = {};
  private int heapCount;
  private long rowsSeen;

  /** Keeps so many values for each partition, which may have to be {@code distinct}. */
  BestValues(int each, boolean distinct) {
    this.each = each;
    this.distinct = distinct;
  }

  /** Takes in rows, lists those that are among the best so far, and returns how many. */
  int offer(int[] partitions, long[] values, int count, int partitionCount, int[] selected) {
    rowsSeen += count;
    grow(partitionCount);
    if (each == 1 && partitionCount <= heapCount) {
      for (int row = 0; row < count; row++) {
        long best = heaps[partitions[row]];
        heaps[partitions[row]] =
            BranchFree.choose(BranchFree.isLess(values[row], best), values[row], best);
      }
    } else {
      int found = select(partitions, values, count, selected);
      for (int i = 0; i < found; i++) {
        int row = selected[i];
        if (partitions[row] < heapCount) {
          insert(partitions[row] * each, values[row]);
        }
      }
    }
    return select(partitions, values, count, selected);
  }

  /** Lists the rows whose values are still among the best, and returns how many. */
  int select(int[] partitions, long[] values, int count, int[] selected) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      long worst = partitions[row] < heapCount ? heaps[partitions[row] * each] : Long.MAX_VALUE;
      selected[found] = row;
      found += 1 - (int) BranchFree.isLess(worst, values[row]);
    }
    return found;
  }

  @PerRow
  private void insert(int top, long value) {
    if (value >= heaps[top]) {
      return;
    }
    for (int i = 1; distinct && i < each; i++) {
      if (heaps[top + i] == value) {
        return;
      }
    }
    int place = 0;
    for (int child = 1; child < each; child = 2 * place + 1) {
      child += child + 1 < each && heaps[top + child + 1] > heaps[top + child] ? 1 : 0;
      if (heaps[top + child] <= value) {
        break;
      }
      heaps[top + place] = heaps[top + child];
      place = child;
    }
    heaps[top + place] = value;
  }

  /** A new heap is full of the worst value there is. */
  private void grow(int partitionCount) {
    long wanted =
        Math.min(2L * partitionCount, Math.min(MAX_VALUES, FREE_VALUES + 2 * rowsSeen) / each);
    if (partitionCount > heapCount && wanted > heapCount + heapCount / 2) {
      heaps = Arrays.copyOf(heaps, (int) wanted * each);
      Arrays.fill(heaps, heapCount * each, heaps.length, Long.MAX_VALUE);
      heapCount = (int) wanted;
    }
  }

  long retainedBytes() {
    return 8L * heaps.length;
  }
}

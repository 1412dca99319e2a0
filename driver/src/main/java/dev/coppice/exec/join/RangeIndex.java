package dev.coppice.exec.join;

import dev.coppice.exec.hash.Buckets;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.ParallelRun;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.sort.RowSorter;
import dev.coppice.planner.sort.SortColumn;
import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds, among the build rows of one key, those that satisfy a probe row's inequalities.
 *
 * <p>Each key's rows are sorted, so that a binary search finds where one bound starts to hold. For
 * every other bound, each aligned block of 2, 4, 8... rows knows its most favourable value, and a
 * block in which even that one fails is passed over whole.
 */
final class RangeIndex {
  /**
   * A bound, with the column of the probe's values that it reads, and its values in sorted order.
   */
  private record Bound(Comparison.Operator operator, int column, Vector values) {
    boolean holds(Batch probe, int row, int position) {
      int order = VectorOrder.compare(probe.column(column), row, values, position);
      return switch (operator) {
        case LESS -> order < 0;
        case LESS_OR_EQUAL -> order <= 0;
        case GREATER -> order > 0;
        default -> order >= 0;
      };
    }

    int better(int first, int second) {
      boolean rises = VectorOrder.compare(values, first, values, second) < 0;
      return rises == operator.isUpperBound() ? second : first;
    }
  }

  private final List<Bound> sorted = new ArrayList<>();
  private final List<Bound> others = new ArrayList<>();

  /** For each of the others and each level from 1, the best position in each block. */
  private final List<int[][]> best = new ArrayList<>();

  private final int topLevel;
  private long bytes;

  /**
   * Sorts the rows of each bucket in place.
   *
   * @param values of the match's comparisons, for each build row
   * @param order the values of {@code sortedBy}
   */
  RangeIndex(
      JoinMatch match,
      Batch values,
      Expression sortedBy,
      Vector order,
      SortColumn direction,
      Buckets buckets,
      Context context) {
    sort(new Batch(order.size(), new Vector[] {order}), List.of(direction), buckets, context);
    int[] rows = buckets.rows();
    topLevel = Integer.SIZE - Integer.numberOfLeadingZeros(rows.length - 1);
    List<Comparison> tests = match.comparisons();
    for (int column = match.keys().size(); column < tests.size(); column++) {
      context.cancellation().check();
      Comparison test = tests.get(column);
      Vector inOrder = new Gatherer().gather(values.column(column), rows, rows.length);
      Bound bound = new Bound(test.operator(), column, inOrder);
      bytes += 20L * rows.length;
      if (test.right().equals(sortedBy)
          && test.operator().isUpperBound() != direction.descending()) {
        sorted.add(bound);
      } else {
        others.add(bound);
        best.add(bestOfBlocks(bound, rows.length));
      }
    }
  }

  private static void sort(Batch order, List<SortColumn> by, Buckets buckets, Context context) {
    int[] starts = buckets.starts();
    ParallelRun.forStretches(
        starts.length - 2,
        context,
        (from, to) -> {
          for (int id = from; id < to; id++) {
            if (starts[id + 1] - starts[id] > 1) {
              int[] rows = Arrays.copyOfRange(buckets.rows(), starts[id], starts[id + 1]);
              RowSorter.order(order, rows, by, context.cancellation());
              System.arraycopy(rows, 0, buckets.rows(), starts[id], rows.length);
            }
          }
        });
  }

  private int[][] bestOfBlocks(Bound bound, int size) {
    int[][] levels = new int[topLevel][];
    int[] below = RowPicker.sequence(0, size);
    for (int level = 0; level < topLevel; level++) {
      int[] blocks = new int[(below.length + 1) / 2];
      for (int i = 0; i < blocks.length; i++) {
        blocks[i] = bound.better(below[2 * i], below[Math.min(2 * i + 1, below.length - 1)]);
      }
      levels[level] = blocks;
      below = blocks;
    }
    return levels;
  }

  long retainedBytes() {
    return bytes;
  }

  /** Returns where in a key's rows to start looking for a probe row's matches. */
  int start(int from, int end, Batch probe, int row) {
    for (int i = 0; i < others.size(); i++) {
      if (probe.column(others.get(i).column).isNull(row)) {
        return end;
      }
    }
    for (int i = 0; i < sorted.size(); i++) {
      Bound bound = sorted.get(i);
      if (probe.column(bound.column).isNull(row)) {
        return end;
      }
      for (int to = end; from < to; ) {
        int middle = (from + to) >>> 1;
        if (bound.holds(probe, row, middle)) {
          to = middle;
        } else {
          from = middle + 1;
        }
      }
    }
    return from;
  }

  /** Returns the first position from this one on at which all bounds hold, or else the end. */
  @PerRow
  int next(int position, int end, Batch probe, int row) {
    int level = 0;
    while (position < end) {
      if (!mayHold(position, level, probe, row)) {
        position += 1 << level;
        level += level < topLevel && (position >> level & 1) == 0 ? 1 : 0;
      } else if (level-- == 0) {
        return position;
      }
    }
    return end;
  }

  private boolean mayHold(int position, int level, Batch probe, int row) {
    for (int i = 0; i < others.size(); i++) {
      int tried = level == 0 ? position : best.get(i)[level - 1][position >> level];
      if (!others.get(i).holds(probe, row, tried)) {
        return false;
      }
    }
    return true;
  }
}

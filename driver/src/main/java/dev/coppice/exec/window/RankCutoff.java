package dev.coppice.exec.window;

import dev.coppice.exec.hash.KeyCursor;
import dev.coppice.exec.hash.KeyTable;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.Step;
import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.plan.SortKey;
import dev.coppice.planner.plan.Window;
import dev.coppice.planner.tree.Lists;
import dev.coppice.planner.window.WindowFunction.Ranking;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.VectorOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;

/**
 * Spares a window from sorting rows that a filter such as {@code rank <= 10} will drop. One worker
 * keeps, for each partition, the best ten values of the first sort key that it has seen, and drops
 * the rows that are worse than all of them.
 */
public final class RankCutoff implements Step {
  private static final int MAX_RANK = 1000;

  /** With more partitions than fit, it lets every row through, so its memory stays small. */
  private static final int MAX_VALUES = 1 << 16;

  private final int rank;
  private final long inversion;
  private final int keyColumn;
  private final KeyCursor partitions;
  private final RowPicker partitionKeys;
  private final RowPicker kept;
  private final Gatherer flattener = new Gatherer();

  /** A heap for each partition, with its worst value on top. */
  private long[] heaps = {};

  private int[] selected = {};
  private boolean full;

  public RankCutoff(Window window, int rank, Context context) {
    List<Column> inputs = window.input().output();
    SortKey key = window.order().get(0);
    this.rank = rank;
    inversion = key.descending() ? -1 : 0;
    keyColumn = inputs.indexOf(key.column());
    partitions =
        new KeyTable(Context.typesOf(window.partition()), context.cancellation()).newCursor();
    partitionKeys = RowPicker.of(window.partition(), inputs);
    kept = RowPicker.ofAll(inputs.size());
  }

  /**
   * Returns the last rank that the condition lets through, if no function of the window needs the
   * rows past it.
   */
  public static OptionalInt lastRank(Window window, Expression condition) {
    boolean onlyRanks =
        Lists.all(
            window.calls(),
            call ->
                call.value().function() instanceof Ranking ranking
                    && (ranking.kind() == Ranking.Kind.RANK
                        || ranking.kind() == Ranking.Kind.ROW_NUMBER));
    for (Expression conjunct :
        onlyRanks && !window.order().isEmpty() ? And.conjuncts(condition) : List.<Expression>of()) {
      if (conjunct instanceof Comparison test
          && test.right() instanceof Literal literal
          && literal.value() instanceof Long last
          && last >= 1
          && last <= MAX_RANK
          && Lists.any(window.calls(), call -> call.column().equals(test.left()))
          && EnumSet.of(
                  Comparison.Operator.EQUAL,
                  Comparison.Operator.LESS,
                  Comparison.Operator.LESS_OR_EQUAL)
              .contains(test.operator())) {
        return OptionalInt.of(last.intValue());
      }
    }
    return OptionalInt.empty();
  }

  @Override
  public Batch apply(Batch input) {
    FlatVector keys = flattener.flatten(input.column(keyColumn));
    if (full || !(keys instanceof LongVector || keys instanceof DoubleVector)) {
      return input;
    }
    int[] partitionOfRow = partitions.add(partitionKeys.all(input));
    selected = selected.length < input.size() ? new int[input.size()] : selected;
    int count = 0;
    for (int row = 0; row < input.size(); row++) {
      if (keys.isNull(row)
          || admit(
              partitionOfRow[row],
              (keys instanceof LongVector
                      ? keys.getLong(row)
                      : VectorOrder.sortable(keys.getDouble(row)))
                  ^ inversion)) {
        selected[count++] = row;
      }
    }
    return kept.keep(input, selected, count);
  }

  private boolean admit(int partition, long value) {
    int top = partition * rank;
    if (top + rank > heaps.length && !grow(top + rank)) {
      return true;
    }
    if (value >= heaps[top]) {
      return value == heaps[top];
    }
    int place = 0;
    for (int child = 1; child < rank; child = 2 * place + 1) {
      child += child + 1 < rank && heaps[top + child + 1] > heaps[top + child] ? 1 : 0;
      if (heaps[top + child] <= value) {
        break;
      }
      heaps[top + place] = heaps[top + child];
      place = child;
    }
    heaps[top + place] = value;
    return true;
  }

  /** A new heap is full of the worst value there is. */
  private boolean grow(int needed) {
    full |= needed > MAX_VALUES;
    if (!full) {
      int before = heaps.length;
      heaps = Arrays.copyOf(heaps, Math.min(MAX_VALUES, 2 * needed));
      Arrays.fill(heaps, before, heaps.length, Long.MAX_VALUE);
    }
    return !full;
  }
}

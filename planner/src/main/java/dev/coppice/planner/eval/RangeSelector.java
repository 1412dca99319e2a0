package dev.coppice.planner.eval;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.storage.type.Layout;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.LongVector;
import java.util.List;

/** Selects the rows of one integer column that lie between constants, in a single pass. */
final class RangeSelector implements Selector {
  private final int column;
  private final long least;
  private final long greatest;
  private final Selector general;

  private RangeSelector(int column, long least, long greatest, Selector general) {
    this.column = column;
    this.least = least;
    this.greatest = greatest;
    this.general = general;
  }

  /** Returns the general selector itself, unless the condition is such a range. */
  static Selector around(Selector general, Expression condition, List<Column> inputs) {
    Column tested = null;
    long least = Long.MIN_VALUE;
    long greatest = Long.MAX_VALUE;
    for (Expression conjunct : And.conjuncts(condition)) {
      if (!(conjunct instanceof Comparison test
          && test.left() instanceof Column column
          && (tested == null || tested.equals(column))
          && column.type().layout() == Layout.LONG
          && test.right() instanceof Literal literal
          && literal.value() instanceof Long value
          && value != Long.MIN_VALUE
          && value != Long.MAX_VALUE)) {
        return general;
      }
      tested = column;
      switch (test.operator()) {
        case LESS -> greatest = Math.min(greatest, value - 1);
        case LESS_OR_EQUAL -> greatest = Math.min(greatest, value);
        case GREATER -> least = Math.max(least, value + 1);
        case GREATER_OR_EQUAL -> least = Math.max(least, value);
        case EQUAL, NOT_DISTINCT -> {
          least = Math.max(least, value);
          greatest = Math.min(greatest, value);
        }
        case NOT_EQUAL -> {
          return general;
        }
      }
    }
    return tested == null || least > greatest
        ? general
        : new RangeSelector(inputs.indexOf(tested), least, greatest, general);
  }

  @Override
  public int select(Batch input, int[] selected) {
    if (!(input.column(column) instanceof LongVector vector)) {
      return general.select(input, selected);
    }
    int count = selectValues(vector.values(), input.size(), selected);
    boolean[] nulls = vector.nulls();
    return nulls == null ? count : dropNulls(nulls, selected, count);
  }

  private int selectValues(long[] values, int size, int[] selected) {
    // Moving the range to the bottom of the longs leaves only its upper end to test.
    long shift = Long.MIN_VALUE - least;
    long end = greatest + shift;
    int count = 0;
    for (int row = 0; row < size; row++) {
      selected[count] = row;
      count += 1 - (int) BranchFree.isLess(end, values[row] + shift);
    }
    return count;
  }

  private static int dropNulls(boolean[] nulls, int[] selected, int size) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      int row = selected[i];
      selected[count] = row;
      count += nulls[row] ? 0 : 1;
    }
    return count;
  }
}

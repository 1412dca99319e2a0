package dev.coppice.exec.window;

import dev.coppice.exec.memory.Reservation;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.planner.aggregate.Accumulator;
import dev.coppice.planner.aggregate.AggregateFunction;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Aggregates each row's frame. Neighbours with the same frame share one group and its result. */
final class AggregateColumn implements WindowColumn {
  /** Frames this short on average are quicker to add up afresh than through the tree. */
  private static final int SHORT_FRAME = 16;

  /** How many values an aggregate that keeps them takes between reservations. */
  private static final int VALUES_AT_ONCE = 1 << 14;

  private static final String PURPOSE = "the values of a window's frames";

  private final AggregateFunction function;
  private final boolean keepsValues;
  private final FrameEdge starts;
  private final FrameEdge ends;
  private final StateTree tree;
  private final Reservation reservation;

  /** The previous page's last frame, which may well be this page's first. */
  private int lastFrom = -1;

  private int lastTo;
  private @Nullable FlatVector lastResults;

  AggregateColumn(
      AggregateFunction function,
      int[] arguments,
      WindowRows rows,
      FrameEdge starts,
      FrameEdge ends) {
    this.function = function;
    this.starts = starts;
    this.ends = ends;
    keepsValues = function.keepsValues();
    tree = new StateTree(function, arguments, rows);
    reservation = rows.context.memory().newReservation();
  }

  @Override
  public Vector compute(Page page) {
    int[] rowFrom = starts.find(page);
    int[] rowTo = ends.find(page);
    VectorBuilder results = VectorBuilder.of(function.returnType());
    if (lastResults != null && rowFrom[0] == lastFrom && rowTo[0] == lastTo) {
      results.append(lastResults, lastResults.size() - 1);
    }
    int[] resultOfRow = new int[page.size()];
    int[] from = new int[page.size()];
    int[] to = new int[page.size()];
    int frames = 0;

    for (int i = 0; i < page.size(); i++) {
      if (rowFrom[i] != lastFrom || rowTo[i] != lastTo) {
        lastFrom = rowFrom[i];
        lastTo = rowTo[i];
        from[frames] = lastFrom;
        to[frames++] = Math.max(lastFrom, lastTo);
      }
      resultOfRow[i] = results.size() + frames - 1;
    }
    if (keepsValues) {
      for (int frame = 0; frame < frames; frame++) {
        collect(from[frame], to[frame], results);
      }
    } else {
      results.appendAll(aggregate(from, to, frames, page.size()));
    }
    lastResults = results.build();
    return new DictionaryVector(page.size(), lastResults, resultOfRow, lastResults.mayHaveNulls());
  }

  private Vector aggregate(int[] from, int[] to, int frames, int rows) {
    Accumulator accumulator = function.newAccumulator();
    accumulator.grow(frames);
    // A frame that only lengthens the one before it takes just its further rows.
    int[] ownFrom = from.clone();
    long length = 0;
    for (int frame = 0; frame < frames; frame++) {
      if (accumulator instanceof Accumulator.Running
          && frame > 0
          && from[frame] == from[frame - 1]
          && to[frame] >= to[frame - 1]) {
        ownFrom[frame] = to[frame - 1];
      }
      length += to[frame] - ownFrom[frame];
    }
    if (length <= (long) SHORT_FRAME * rows) {
      tree.addRows(accumulator, ownFrom, to, frames);
    } else {
      tree.addStretches(accumulator, 0, ownFrom, to, frames);
    }
    for (int frame = 1; frame < frames; frame++) {
      if (ownFrom[frame] != from[frame]) {
        ((Accumulator.Running) accumulator).addEarlier(frame, frame - 1);
      }
    }
    return accumulator.results(RowPicker.sequence(0, frames), frames);
  }

  private void collect(int from, int to, VectorBuilder results) {
    Accumulator accumulator = function.newAccumulator();
    accumulator.grow(1);
    for (long first = from; first < to; first += VALUES_AT_ONCE) {
      int end = (int) Math.min(to, first + VALUES_AT_ONCE);
      tree.addRows(accumulator, new int[] {(int) first}, new int[] {end}, 1);
      reservation.require(2 * (accumulator.retainedBytes() + results.retainedBytes()), PURPOSE);
    }
    results.append(accumulator.results(new int[1], 1), 0);
  }

  @Override
  public void close() {
    tree.clear();
    reservation.release();
  }
}

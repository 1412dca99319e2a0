package dev.coppice.exec.sort;

import dev.coppice.exec.memory.Slice;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.planner.sort.SortColumn;
import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Cuts the sort order into ranges of about as many rows, at rows from a sample. Rows that tie share
 * a range, and have it to themselves if they are many.
 */
final class RangeBounds {
  private static final int SAMPLES_PER_RANGE = 16;
  private static final int CELLS_PER_BOUND = 64;

  /** A range starts at this row and its ties, or else just after them. */
  private record Bound(Batch batch, int row, boolean isAfter) {}

  private final List<SortColumn> columns;
  private final PackedPrefix packing;
  private final Bound[] bounds;
  private final long[] prefixes;

  /** The bounds' prefixes are cut into equal cells. This counts the bounds before each. */
  private final int[] boundsBefore;

  private final int cellShift;

  /** Aims for so many ranges, which is at least two. */
  RangeBounds(List<Slice> slices, List<SortColumn> columns, int ranges, Context context) {
    this.columns = columns;
    packing = new PackedPrefix(slices, columns, context);
    bounds = choose(sample(slices, ranges), ranges).toArray(Bound[]::new);
    prefixes = new long[bounds.length];
    PackedPrefix.Packer packer = newPacker();
    for (int i = 0; i < bounds.length; i++) {
      // A copy, since dealing overwrites the batch.
      bounds[i] = new Bound(bounds[i].batch.row(bounds[i].row), 0, bounds[i].isAfter);
      prefixes[i] = packer.pack(Slice.of(bounds[i].batch))[0];
    }
    long span = prefixes[bounds.length - 1] - prefixes[0];
    cellShift = Long.SIZE - Long.numberOfLeadingZeros(span / CELLS_PER_BOUND / bounds.length);
    boundsBefore = new int[(int) (span >> cellShift) + 2];
    for (long prefix : prefixes) {
      boundsBefore[cellOf(prefix) + 1]++;
    }
    for (int cell = 1; cell < boundsBefore.length; cell++) {
      boundsBefore[cell] += boundsBefore[cell - 1];
    }
  }

  int ranges() {
    return bounds.length + 1;
  }

  PackedPrefix.Packer newPacker() {
    return packing.new Packer();
  }

  /** Writes each row's range from an offset on. Most cells hold no bound, and need no search. */
  void findRanges(Slice rows, long[] packed, int[] ranges, int offset) {
    for (int i = 0, size = rows.to() - rows.from(); i < size; i++) {
      int cell = cellOf(packed[i]);
      int low = boundsBefore[cell];
      int high = boundsBefore[cell + 1];
      ranges[offset + i] =
          low == high ? low : search(low, high, packed[i], rows.batch(), rows.from() + i);
    }
  }

  private int cellOf(long prefix) {
    long cell = (prefix - prefixes[0]) >> cellShift;
    return cell < 0 ? 0 : (int) Math.min(cell, boundsBefore.length - 2);
  }

  @PerRow
  private int search(int low, int high, long prefix, Batch batch, int row) {
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = Long.compare(prefix, prefixes[middle]);
      if (order == 0 && !packing.isWhole()) {
        order = compare(batch, row, bounds[middle]);
      }
      if (order > 0 || (order == 0 && !bounds[middle].isAfter)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private List<Bound> sample(List<Slice> slices, int ranges) {
    long size = slices.stream().mapToLong(slice -> slice.to() - slice.from()).sum();
    int meanGap = (int) Math.max(1, size / ranges / SAMPLES_PER_RANGE);
    Random gaps = new Random(size); // Even gaps could fall in step with a pattern in the rows.
    List<Bound> sample = new ArrayList<>();
    int next = 0;
    for (Slice slice : slices) {
      for (; next < slice.to() - slice.from(); next += 1 + gaps.nextInt(2 * meanGap - 1)) {
        sample.add(new Bound(slice.batch(), slice.from() + next, false));
      }
      next -= slice.to() - slice.from();
    }
    sample.sort((left, right) -> compare(left.batch, left.row, right));
    return sample;
  }

  private List<Bound> choose(List<Bound> sample, int ranges) {
    List<Bound> chosen = new ArrayList<>();
    Bound last = sample.get(0);
    for (int range = 1; range < ranges; range++) {
      Bound bound = sample.get(range * sample.size() / ranges);
      if (compare(bound.batch, bound.row, last) > 0) {
        chosen.add(bound);
        last = bound;
      } else if (!last.isAfter) {
        if (chosen.isEmpty()) {
          chosen.add(last);
        }
        last = new Bound(bound.batch, bound.row, true);
        chosen.add(last);
      }
    }
    return chosen;
  }

  private int compare(Batch batch, int row, Bound bound) {
    return SortColumn.compare(columns, 0, batch, row, bound.batch, bound.row);
  }
}

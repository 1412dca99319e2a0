package dev.coppice.exec.aggregate;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Integer keys that fill much of a range. A key's slot is its place in the range, after NULL's,
 * which spares a large table one of its two cache misses for each row.
 */
final class DenseKeys implements GroupKeys {
  /** Leaves room for the keys at either end that a sample has missed. */
  private static final int MARGIN_DIVISOR = 32;

  private static final long SAFE_MAGNITUDE = 1L << 61;

  private final long min;
  private final int span;
  private final long[] used;
  private final Gatherer flattener = new Gatherer();
  private int[] slots = {};
  private int[] usedSlots = {};
  private int size;

  private DenseKeys(long min, int span) {
    this.min = min;
    this.span = span;
    used = new long[span / Long.SIZE + 1];
  }

  /** Returns room for keys like these, if they need a number of slots between the two. */
  static @Nullable DenseKeys around(Vector sample, int minSlots, int maxSlots) {
    long least = SAFE_MAGNITUDE;
    long greatest = -SAFE_MAGNITUDE;
    for (int row = 0; row < sample.size(); row++) {
      if (!sample.isNull(row)) {
        least = Math.min(least, sample.getLong(row));
        greatest = Math.max(greatest, sample.getLong(row));
      }
    }
    if (least <= -SAFE_MAGNITUDE || greatest >= SAFE_MAGNITUDE) {
      return null;
    }
    long margin = (greatest - least) / MARGIN_DIVISOR;
    long span = greatest - least + 2 * margin + 1;
    // Keys that come in order cover little of the range in one batch, and would soon leave it.
    return span > minSlots && span < maxSlots ? new DenseKeys(least - margin, (int) span) : null;
  }

  @Override
  public int @Nullable [] add(Batch keys) {
    LongVector vector = (LongVector) flattener.flatten(keys.column(0));
    slots = slots.length < keys.size() ? new int[keys.size()] : slots;
    if (!place(vector.values(), vector.nulls(), keys.size())) {
      return null;
    }
    markUsed(keys.size());
    return slots;
  }

  private boolean place(long[] values, boolean @Nullable [] nulls, int count) {
    int[] slots = this.slots;
    long last = span - 1L;
    long outside = 0;
    for (int row = 0; row < count; row++) {
      if (nulls != null && nulls[row]) {
        slots[row] = 0;
      } else {
        long offset = values[row] - min;
        outside |= offset | (last - offset);
        slots[row] = (int) offset + 1;
      }
    }
    return outside >= 0;
  }

  private void markUsed(int count) {
    int[] slots = this.slots;
    int added = 0;
    for (int row = 0; row < count; row++) {
      int slot = slots[row];
      long word = used[slot >>> 6];
      added += (int) (~word >>> slot) & 1;
      used[slot >>> 6] = word | 1L << slot;
    }
    size += added;
  }

  @Override
  public boolean wasConstant() {
    return false;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int slotCount() {
    return span + 1;
  }

  @Override
  public int[] slotsOf(int[] groups) {
    int[] all = usedSlots();
    int[] found = new int[groups.length];
    for (int i = 0; i < found.length; i++) {
      found[i] = all[groups[i]];
    }
    return found;
  }

  /** Several workers may be reading the finished groups. */
  private synchronized int[] usedSlots() {
    if (usedSlots.length != size) {
      usedSlots = new int[size];
      for (int word = 0, found = 0; word < used.length; word++) {
        for (long rest = used[word]; rest != 0; rest &= rest - 1) {
          usedSlots[found++] = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
        }
      }
    }
    return usedSlots;
  }

  @Override
  public Vector[] decode(int[] slots) {
    long[] values = new long[slots.length];
    boolean[] nulls = (used[0] & 1) == 0 ? null : new boolean[slots.length];
    for (int i = 0; i < slots.length; i++) {
      values[i] = min + slots[i] - 1;
      if (nulls != null) {
        nulls[i] = slots[i] == 0;
      }
    }
    return new Vector[] {new LongVector(slots.length, values, nulls)};
  }

  @Override
  public long retainedBytes() {
    // As much as a table would take, since one stray key turns these into one with no warning.
    return 8L * used.length + 24L * size;
  }
}

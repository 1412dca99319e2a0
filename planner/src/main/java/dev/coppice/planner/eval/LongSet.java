package dev.coppice.planner.eval;

import java.util.Arrays;

/** A fixed set of longs. */
interface LongSet {
  /** Writes 1 for each value that is in the set, and 0 for the others. */
  void probe(long[] values, long[] found, int size);

  static LongSet of(long[] members) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (long member : members) {
      least = Math.min(least, member);
      greatest = Math.max(greatest, member);
    }
    long span = greatest - least;
    boolean dense = span >= 0 && span < Math.min(Bitmap.MAX_BITS, 65_536 + 128L * members.length);
    return dense ? new Bitmap(members, least, span) : new Hashed(members);
  }

  /** One bit for each number from the least member to the greatest. */
  final class Bitmap implements LongSet {
    private static final long MAX_BITS = 1 << 28;

    private final long[] words;
    private final long least;
    private final long span;

    private Bitmap(long[] members, long least, long span) {
      this.words = new long[(int) (span >> 6) + 1];
      this.least = least;
      this.span = span;
      for (long member : members) {
        words[(int) ((member - least) >> 6)] |= 1L << (member - least);
      }
    }

    @Override
    public void probe(long[] values, long[] found, int size) {
      for (int row = 0; row < size; row++) {
        long offset = values[row] - least;
        long inside = ~((offset | (span - offset)) >> 63);
        found[row] = (words[(int) ((offset & inside) >> 6)] >>> offset) & inside & 1;
      }
    }
  }

  /** Open addressing, where the first member also stands for an empty slot. */
  final class Hashed implements LongSet {
    private final long[] slots;
    private final long empty;
    private final int shift;

    private Hashed(long[] members) {
      slots = new long[Integer.highestOneBit(members.length + 4) * 8];
      shift = Long.SIZE - Integer.numberOfTrailingZeros(slots.length);
      empty = members[0];
      Arrays.fill(slots, empty);
      for (long member : members) {
        slots[find(member)] = member;
      }
    }

    @Override
    public void probe(long[] values, long[] found, int size) {
      for (int row = 0; row < size; row++) {
        found[row] = slots[find(values[row])] == values[row] ? 1 : 0;
      }
    }

    private int find(long value) {
      int slot = (int) ((value * 0x9E3779B97F4A7C15L) >>> shift);
      while (slots[slot] != value && slots[slot] != empty) {
        slot = (slot + 1) & (slots.length - 1);
      }
      return slot;
    }
  }
}

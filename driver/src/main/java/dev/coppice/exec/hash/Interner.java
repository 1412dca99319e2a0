package dev.coppice.exec.hash;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import dev.coppice.storage.vector.VectorHash;
import dev.coppice.storage.vector.VectorOrder;
import java.util.Arrays;

/** Numbers values that don't fit a long, such as strings. NULL is number zero. */
final class Interner {
  static final int ABSENT = -1;

  private static final int CACHED_SLOTS = 1 << 15;
  private static final int PREFETCHED = 128;

  private final VectorBuilder builder;
  private FlatVector values;

  /** The top half of a value's hash, then its number; zero where empty. */
  private long[] slots = new long[64];

  private boolean hasNull;

  Interner(DataType type) {
    builder = VectorBuilder.of(type);
    builder.appendNull();
    values = builder.build();
  }

  /**
   * Writes the number of the value at each position. One that is new is given the next, or else is
   * {@link #ABSENT}. Any number of threads may call this, if none adds.
   *
   * @return nothing of use; storing it keeps the loads that warm the cache
   */
  long number(FlatVector source, int[] positions, int count, boolean adds, int[] numbers) {
    for (int i = 0; i < count; i++) {
      numbers[i] = (int) (VectorHash.of(source, positions[i]) >>> 32);
    }
    long touched = 0;
    for (int from = 0; from < count; from += PREFETCHED) {
      int to = Math.min(count, from + PREFETCHED);
      if (slots.length > CACHED_SLOTS && values instanceof BytesVector text) {
        touched += prefetch(text, numbers, from, to);
      }
      for (int i = from; i < to; i++) {
        numbers[i] = numberOf(source, positions[i], numbers[i], adds);
      }
    }
    return touched;
  }

  /** A lookup misses the cache three times in a row. With no branch, many lookups do so at once. */
  private long prefetch(BytesVector text, int[] tags, int from, int to) {
    int mask = slots.length - 1;
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += slots[tags[i] & mask];
    }
    for (int i = from; i < to; i++) {
      int number = (int) slots[tags[i] & mask];
      sum += text.starts()[number] + text.lengths()[number];
    }
    byte[] data = text.data();
    for (int i = from; i < to; i++) {
      sum += data[Math.min(text.starts()[(int) slots[tags[i] & mask]], data.length - 1)];
    }
    return sum;
  }

  private int numberOf(FlatVector source, int row, int tag, boolean adds) {
    if (source.isNull(row)) {
      if (adds) {
        hasNull = true;
      }
      return 0;
    }
    int mask = slots.length - 1;
    int index = tag & mask;
    for (long slot = slots[index]; slot != 0; slot = slots[index]) {
      if ((int) (slot >>> 32) == tag && holds((int) slot, source, row)) {
        return (int) slot;
      }
      index = (index + 1) & mask;
    }
    return adds ? add(source, row, tag, index) : ABSENT;
  }

  private boolean holds(int number, FlatVector source, int row) {
    if (values instanceof BytesVector own && source instanceof BytesVector text) {
      int ownStart = own.starts()[number];
      int start = text.starts()[row];
      return Arrays.equals(
          own.data(),
          ownStart,
          ownStart + own.lengths()[number],
          text.data(),
          start,
          start + text.lengths()[row]);
    }
    return VectorOrder.compare(source, row, values, number) == 0;
  }

  private int add(FlatVector source, int row, int tag, int index) {
    int number = builder.size();
    builder.append(source, row);
    values = builder.build();
    slots[index] = (long) tag << 32 | number;
    if (2 * number > slots.length) {
      long[] old = slots;
      slots = new long[2 * old.length];
      int mask = slots.length - 1;
      for (long slot : old) {
        if (slot != 0) {
          int free = (int) (slot >>> 32) & mask;
          while (slots[free] != 0) {
            free = (free + 1) & mask;
          }
          slots[free] = slot;
        }
      }
    }
    return number;
  }

  Vector decode(int[] numbers, int count) {
    return new DictionaryVector(count, values, numbers, hasNull);
  }

  long retainedBytes() {
    return builder.retainedBytes() + 8L * slots.length;
  }
}

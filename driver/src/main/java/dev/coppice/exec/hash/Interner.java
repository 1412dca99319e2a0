package dev.coppice.exec.hash;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import dev.coppice.storage.vector.VectorHash;
import dev.coppice.storage.vector.VectorOrder;

/** Numbers values that don't fit a long, such as strings. NULL is number zero. */
final class Interner {
  static final int ABSENT = -1;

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

  /** Returns a value's number. One that is new is given the next, or else is {@link #ABSENT}. */
  int numberOf(FlatVector source, int row, boolean adds) {
    if (source.isNull(row)) {
      if (adds) {
        hasNull = true;
      }
      return 0;
    }
    int tag = (int) (VectorHash.of(source, row) >>> 32);
    int mask = slots.length - 1;
    int index = tag & mask;
    for (long slot = slots[index]; slot != 0; slot = slots[index]) {
      if ((int) (slot >>> 32) == tag && VectorOrder.compare(source, row, values, (int) slot) == 0) {
        return (int) slot;
      }
      index = (index + 1) & mask;
    }
    return adds ? add(source, row, tag, index) : ABSENT;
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

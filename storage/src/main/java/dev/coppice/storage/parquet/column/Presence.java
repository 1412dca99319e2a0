package dev.coppice.storage.parquet.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which slots of the vector being read have a value. Pages store only those that do. */
final class Presence {
  private int size;
  private int count;
  private int[] slots = {};
  private boolean[] nulls = {};

  int size() {
    return size;
  }

  /** Returns the number of slots that are not NULL. */
  int count() {
    return count;
  }

  boolean hasNulls() {
    return count < size;
  }

  /** Returns the slot of each value. It is set only if there are NULLs. */
  int[] slots() {
    return slots;
  }

  boolean @Nullable [] nulls() {
    return hasNulls() ? nulls : null;
  }

  void setAll(int slotCount) {
    size = slotCount;
    count = slotCount;
  }

  /** Starts again with no slots, and room to {@link #add} this many. */
  void clear(int capacity) {
    if (slots.length < capacity) {
      slots = new int[capacity + capacity / 2];
      nulls = new boolean[slots.length];
    }
    setAll(0);
  }

  /** Adds a slot, given 1 for a value and 0 for NULL, without a branch to mispredict. */
  void add(int present) {
    slots[count] = size;
    nulls[size++] = present == 0;
    count += present;
  }

  void setFrom(long[] bitmap, int slotCount) {
    clear(slotCount);
    int[] valueSlots = slots;
    boolean[] isNull = nulls;
    Arrays.fill(isNull, 0, slotCount, true);
    int found = 0;
    for (int base = 0; base < slotCount; base += Long.SIZE) {
      for (long word = bitmap[base >>> 6]; word != 0; word &= word - 1) {
        int slot = base + Long.numberOfTrailingZeros(word);
        valueSlots[found++] = slot;
        isNull[slot] = false;
      }
    }
    size = slotCount;
    count = found;
  }
}

package dev.coppice.exec.hash;

import dev.coppice.exec.pipeline.Context;
import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.vector.BytesVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An open-addressing table from 32-bit tags to ids, which it hands out from zero. */
final class Slots {
  /** So many slots stay in the processor's cache. */
  private static final int CACHED = 1 << 15;

  /** With many more, the processor forgets where the first ones' pages are before they are used. */
  static final int WARMED_AT_ONCE = 128;

  private static final int SCATTER = 0x9E3779B9;
  private static final int STRIPE_BITS = 12;

  @SuppressWarnings("UnusedVariable") // Written so that the loads that warm the cache are kept.
  private static long warmed;

  private final Cancellation cancellation;

  /** A tag, then one more than its id; zero where empty. */
  private long[] entries = {};

  private int size;

  Slots(int expected, Cancellation cancellation) {
    this.cancellation = cancellation;
    makeRoom(Math.max(1, expected));
  }

  int size() {
    return size;
  }

  /** Keeps the slots under half full, and emptier while they are few, so that misses are quick. */
  void makeRoom(int more) {
    if (2 * (size + more) > entries.length) {
      long[] old = entries;
      int length = Integer.highestOneBit(Math.max(4, 2 * (size + more) - 1)) * 2;
      entries = new long[length < CACHED ? 2 * length : length];
      for (int i = 0; i < old.length; i++) {
        if (i % CACHED == CACHED - 1) {
          cancellation.check();
        }
        if (old[i] != 0) {
          int slot = home((int) (old[i] >>> 32));
          while (entries[slot] != 0) {
            slot = (slot + 1) & (entries.length - 1);
          }
          entries[slot] = old[i];
        }
      }
    }
  }

  /** Returns the first slot that has the tag, or else the empty one where it belongs. */
  int first(int tag) {
    return next(home(tag) - 1, tag);
  }

  /** Like {@link #first}, past a slot whose id proved to be another key's. */
  @PerRow
  int next(int slot, int tag) {
    long entry;
    do {
      slot = (slot + 1) & (entries.length - 1);
      entry = entries[slot];
    } while (entry != 0 && (int) (entry >>> 32) != tag);
    return slot;
  }

  /** Returns {@link KeyTable#ABSENT} for an empty slot. */
  int idAt(int slot) {
    return (int) entries[slot] - 1;
  }

  /** Gives an empty slot a tag and the next id, which it returns. */
  int fill(int slot, int tag) {
    entries[slot] = (long) tag << 32 | ++size;
    return size - 1;
  }

  /** Tells whether two rows with the same tag have the same key. */
  interface SameKey {
    boolean test(int row, int other);
  }

  /** Does what {@link KeyIndex#load} describes. */
  void load(int[] tags, int[] ids, SameKey same, Context context) {
    makeRoom(tags.length);
    int slotBits = Integer.numberOfTrailingZeros(entries.length);
    int stripeBits = Math.min(STRIPE_BITS, slotBits / 2);
    List<Integer> overflowed = Collections.synchronizedList(new ArrayList<>());
    new Stripes(tags, SCATTER, Integer.SIZE - slotBits + stripeBits)
        .forEach(
            ids,
            context,
            (rows, count) -> {
              long sum = 0;
              for (int i = 0; i < count; i++) {
                sum += entries[home(tags[rows[i]])];
              }
              warmed = sum;
              for (int i = 0; i < count; i++) {
                if (!place(rows[i], tags[rows[i]], ids, same, (1 << stripeBits) - 1)) {
                  overflowed.add(rows[i]);
                }
              }
            });
    overflowed.forEach(row -> place(row, tags[row], ids, same, -1));
    size = tags.length;
  }

  /** Returns false if the search would leave its stripe, for one that another worker may own. */
  @PerRow
  private boolean place(int row, int tag, int[] ids, SameKey same, int stripeMask) {
    int slot = home(tag);
    for (; entries[slot] != 0; slot = (slot + 1) & (entries.length - 1)) {
      if ((int) (entries[slot] >>> 32) == tag && same.test(row, idAt(slot))) {
        ids[row] = idAt(slot);
        return true;
      }
      if ((slot & stripeMask) == stripeMask) {
        return false;
      }
    }
    entries[slot] = (long) tag << 32 | (row + 1);
    return true;
  }

  /** Call before each lookup in turn. Now and then it warms the slots of the next ones. */
  void warmAhead(long[] tags, int next, int count) {
    if (next % WARMED_AT_ONCE == 0) {
      warm(tags, next, Math.min(count, next + WARMED_AT_ONCE));
    }
  }

  /** Loads the tags' slots into the cache. With no branch to mispredict, the misses overlap. */
  private void warm(long[] tags, int from, int to) {
    if (entries.length > CACHED) {
      long sum = 0;
      for (int i = from; i < to; i++) {
        sum += entries[home((int) tags[i])];
      }
      warmed = sum;
    }
  }

  /** Also loads the texts that the tags likely stand for, which are two more misses away. */
  void warm(long[] tags, int from, int to, BytesVector texts, int firstText) {
    if (entries.length > CACHED && texts.data().length > 0) {
      warm(tags, from, to);
      byte[] data = texts.data();
      long sum = 0;
      for (int i = from; i < to; i++) {
        int text = Math.max(0, idAt(home((int) tags[i])) + firstText);
        sum += texts.lengths()[text] + data[Math.min(texts.starts()[text], data.length - 1)];
      }
      warmed = sum;
    }
  }

  private int home(int tag) {
    return (tag * SCATTER) >>> (Integer.numberOfLeadingZeros(entries.length) + 1);
  }

  long retainedBytes() {
    return 8L * entries.length;
  }
}

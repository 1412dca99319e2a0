package dev.coppice.exec.hash;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys from zero, a batch at a time. NULL is a value like any other.
 *
 * <p>Every column is first made a long. While the columns' ranges allow, a key is then packed into
 * one 32-bit code. If the codes are dense they index an array, and if not they go in an
 * open-addressing table. Keys too wide to pack go in that table by their hash. The table moves
 * between these forms as keys arrive.
 *
 * <p>One thread adds. After that, any number may find.
 */
public final class KeyTable {
  public static final int ABSENT = -1;

  private static final double MAX_CODES = 0x1p32;
  private static final int SMALL_ARRAY = 1 << 16;
  private static final int LARGEST_ARRAY = 1 << 28;
  private static final int ARRAY_ENTRIES_PER_KEY = 16;
  private static final int MAX_KEYS = 1 << 29;
  private static final int CACHED_SLOTS = 1 << 15;
  private static final int SCATTER = 0x9E3779B9;

  private final KeyColumn[] columns;
  private final Cancellation cancellation;
  private int size;
  private int capacity;
  private int expected;
  private boolean packs = true;

  /** One more than the key of each code, or null when the slots are in use. */
  private int @Nullable [] direct = new int[1];

  /** A code or half a hash, then one more than its key; zero where empty. */
  private long[] slots = {};

  public KeyTable(List<DataType> types, Cancellation cancellation) {
    this.cancellation = cancellation;
    columns = new KeyColumn[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new KeyColumn(types.get(i));
    }
  }

  public int size() {
    return size;
  }

  public Cursor newCursor() {
    return new Cursor();
  }

  /** Returns the values of some keys, in arrays of their own. */
  public Vector[] decode(int[] keys, int count) {
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].decode(keys, count);
    }
    return vectors;
  }

  public long retainedBytes() {
    long bytes = direct == null ? 8L * slots.length : 4L * direct.length;
    for (KeyColumn column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  /**
   * Returns a length for a scratch array that won't have to grow for each slightly larger batch.
   */
  static int roomFor(int count) {
    return Math.max(count, Math.min(2 * count, Batch.DEFAULT_SIZE));
  }

  private double span() {
    double span = 1;
    for (KeyColumn column : columns) {
      span *= column.span();
    }
    return span;
  }

  private boolean suitsArray(int keys) {
    return span()
        <= Math.min(LARGEST_ARRAY, Math.max(SMALL_ARRAY, (long) ARRAY_ENTRIES_PER_KEY * keys));
  }

  /** Chooses the form for the present ranges and so many keys, and puts the stored keys in it. */
  private void rebuild(int keys) {
    packs = span() <= MAX_CODES;
    direct = suitsArray(keys) ? new int[(int) span()] : null;
    slots = new long[direct == null ? slotsFor(keys) : 0];
    KeyReader[] stored = new KeyReader[columns.length];
    Arrays.setAll(stored, column -> columns[column].stored());
    long[] codes = new long[size];
    encode(stored, size, codes);
    for (int key = 0; key < size; key++) {
      if (direct != null) {
        direct[(int) codes[key]] = key + 1;
      } else {
        place(codes[key] << 32 | (key + 1), key);
      }
    }
  }

  /** Keeps the slots under half full, and emptier while they are few, so that misses are quick. */
  private static int slotsFor(int keys) {
    int slots = Integer.highestOneBit(Math.max(4, 2 * keys - 1)) * 2;
    return slots < CACHED_SLOTS ? 2 * slots : slots;
  }

  private void makeRoom(int keys) {
    if (keys > MAX_KEYS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "One hash table can't hold over %,d keys. Lower memory_limit, so that it spills",
          MAX_KEYS);
    }
    if (direct != null || 2 * keys <= slots.length) {
      return;
    }
    if (suitsArray(keys)) {
      rebuild(keys);
      return;
    }
    long[] old = slots;
    slots = new long[slotsFor(keys)];
    for (int i = 0, placed = 0; i < old.length; i++) {
      if (old[i] != 0) {
        place(old[i], placed++);
      }
    }
  }

  private void reserve(int keys) {
    if (keys > capacity) {
      capacity = Math.max(Math.max(expected, keys), Math.max(16, 2 * capacity));
      for (KeyColumn column : columns) {
        column.resize(capacity);
      }
    }
  }

  private void place(long slot, int placedSoFar) {
    Buckets.checkNowAndThen(placedSoFar, cancellation);
    int index = home((int) (slot >>> 32));
    while (slots[index] != 0) {
      index = (index + 1) & (slots.length - 1);
    }
    slots[index] = slot;
  }

  private int home(int code) {
    return (code * SCATTER) >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
  }

  /** Writes each row's 32-bit code, with {@link KeyColumn#OUTSIDE} if it can't be in the table. */
  private void encode(KeyReader[] readers, int count, long[] codes) {
    if (!packs) {
      Arrays.fill(codes, 0, count, 0);
      for (KeyReader reader : readers) {
        KeyColumn.hash(reader, count, codes);
      }
      for (int row = 0; row < count; row++) {
        codes[row] >>>= 32;
      }
    } else if (count > 0) {
      codes[0] = 0;
      pack(readers, true, 1, codes);
      Arrays.fill(codes, 1, count, codes[0]);
      pack(readers, false, count, codes);
    }
  }

  private void pack(KeyReader[] readers, boolean constants, int count, long[] codes) {
    long stride = 1;
    for (int i = 0; i < columns.length; i++) {
      if (readers[i].isConstant == constants) {
        columns[i].pack(readers[i], count, stride, codes);
      }
      stride *= (long) columns[i].span();
    }
  }

  /** One worker's way in. It either adds or finds, and its results last until its next call. */
  public final class Cursor {
    private final KeyReader[] readers = new KeyReader[columns.length];
    private final CodedKeys coded = new CodedKeys(columns.length);
    private long[] codes = {};
    private int[] keys = {};
    private int[] newRows = {};
    private boolean allConstant;
    private boolean allFound;

    /** How many of the keys are known to equal the first. */
    private int equalKeys;

    /** Whether the latest batch had no new key, so that the next one likely has none. */
    private boolean isSettled;

    @SuppressWarnings("UnusedVariable") // Written so that the loads that warm the cache are kept.
    private long touched;

    private Cursor() {
      for (int i = 0; i < readers.length; i++) {
        readers[i] = columns[i].newReader();
      }
    }

    /** Tells an empty table of keys that will be added, so that it takes its final form at once. */
    public void expect(Batch batch) {
      expected += batch.size();
      for (int i = 0; i < readers.length; i++) {
        if (!columns[i].isInterned()) {
          readers[i].read(batch.column(i), false);
          columns[i].cover(readers[i], batch.size(), false);
        }
      }
    }

    /** Returns each row's key, adding those that are new. The batch isn't empty. */
    public int[] add(Batch batch) {
      return keysOf(batch, true);
    }

    /** Returns each row's key, or {@link #ABSENT}. The batch isn't empty. */
    public int[] find(Batch batch) {
      return keysOf(batch, false);
    }

    private int[] keysOf(Batch batch, boolean adds) {
      makeScratch(batch.size());
      allConstant = false;
      allFound = false;
      int formerKey = keys[0];
      if (!coded.find(batch, keys)) {
        int count = read(batch, adds);
        if (adds) {
          addUnlessFound(count);
        } else {
          findRows(count);
        }
        coded.learn(keys, count);
      }
      if (!allConstant) {
        equalKeys = 0;
      } else if (keys[0] != formerKey || equalKeys < batch.size()) {
        Arrays.fill(keys, 1, batch.size(), keys[0]);
        equalKeys = batch.size();
      }
      return keys;
    }

    private void addUnlessFound(int count) {
      boolean takesOnePass = direct != null && columns.length == 1;
      if (!(isSettled
          && takesOnePass
          && columns[0].findIn(requireNonNull(direct), readers[0], count, keys))) {
        int before = size;
        addRows(count);
        isSettled = size == before;
      }
    }

    private void addRows(int count) {
      int mostKeys = Math.max(expected, size + count);
      if (size == 0) {
        cover(count, mostKeys);
      }
      makeRoom(mostKeys);
      encode(readers, count, codes);
      if (packs && anyOutside(count)) {
        cover(count, mostKeys);
        encode(readers, count, codes);
      }
      if (direct != null) {
        addToArray(direct, count);
      } else {
        probe(count, true);
      }
    }

    private void findRows(int count) {
      if (size == 0) {
        Arrays.fill(keys, 0, count, ABSENT);
      } else if (direct != null && columns.length == 1) {
        allFound = columns[0].findIn(direct, readers[0], count, keys);
      } else {
        encode(readers, count, codes);
        if (direct != null) {
          findInArray(direct, count);
        } else {
          probe(count, false);
        }
      }
    }

    private void makeScratch(int count) {
      if (keys.length < count) {
        keys = new int[roomFor(count)];
        codes = new long[keys.length];
        equalKeys = 0;
      }
    }

    /** Whether the latest batch was known to have one key without a look at its rows. */
    public boolean wasConstant() {
      return allConstant;
    }

    /** Whether the latest find is known to have given no {@link #ABSENT}. */
    public boolean foundAll() {
      return allConstant ? keys[0] != ABSENT : allFound;
    }

    /** Returns how many rows have to be looked up. */
    private int read(Batch batch, boolean adds) {
      allConstant = true;
      for (int i = 0; i < readers.length; i++) {
        readers[i].read(batch.column(i), adds);
        allConstant &= readers[i].isConstant;
      }
      return allConstant ? 1 : batch.size();
    }

    private void cover(int count, int mostKeys) {
      for (int i = 0; i < readers.length; i++) {
        columns[i].cover(readers[i], count, true);
      }
      rebuild(mostKeys);
    }

    private boolean anyOutside(int count) {
      long all = 0;
      for (int row = 0; row < count; row++) {
        all |= codes[row];
      }
      return all < 0;
    }

    private void addToArray(int[] direct, int count) {
      long[] codes = this.codes;
      int[] keys = this.keys;
      int anyAbsent = 0;
      for (int row = 0; row < count; row++) {
        int key = direct[(int) codes[row]] - 1;
        keys[row] = key;
        anyAbsent |= key;
      }
      if (anyAbsent < 0) {
        addAbsentToArray(direct, count);
      }
    }

    /** Numbers the new keys first, and then stores them a column at a time. */
    private void addAbsentToArray(int[] direct, int count) {
      long[] codes = this.codes;
      int[] keys = this.keys;
      newRows = newRows.length < count ? new int[keys.length] : newRows;
      int added = 0;
      for (int row = 0; row < count; row++) {
        if (keys[row] < 0) {
          int code = (int) codes[row];
          if (direct[code] == 0) {
            newRows[added++] = row;
            direct[code] = size + added;
          }
          keys[row] = direct[code] - 1;
        }
      }
      reserve(size + added);
      for (int i = 0; i < readers.length; i++) {
        columns[i].storeAll(size, readers[i], newRows, added);
      }
      size += added;
    }

    private void findInArray(int[] direct, int count) {
      long[] codes = this.codes;
      int[] keys = this.keys;
      for (int row = 0; row < count; row++) {
        keys[row] = (direct[(int) codes[row]] - 1) | (int) (codes[row] >> 63);
      }
    }

    private void probe(int count, boolean adds) {
      long[] codes = this.codes;
      long[] slots = KeyTable.this.slots;
      int mask = slots.length - 1;
      if (slots.length > CACHED_SLOTS) {
        // With no branch to mispredict, this loop's cache misses overlap.
        long sum = 0;
        for (int row = 0; row < count; row++) {
          sum += slots[home((int) codes[row])];
        }
        touched = sum;
      }
      for (int row = 0; row < count; row++) {
        int code = (int) codes[row];
        int index = home(code);
        long slot = codes[row] < 0 ? 0 : slots[index];
        while (slot != 0
            && !((int) (slot >>> 32) == code && (packs || matches((int) slot - 1, row)))) {
          index = (index + 1) & mask;
          slot = slots[index];
        }
        if (slot == 0 && adds) {
          slot = (long) code << 32 | (store(row) + 1);
          slots[index] = slot;
        }
        keys[row] = (int) slot - 1;
      }
    }

    private boolean matches(int key, int row) {
      for (int i = 0; i < readers.length; i++) {
        if (!columns[i].matches(key, readers[i], row)) {
          return false;
        }
      }
      return true;
    }

    private int store(int row) {
      reserve(size + 1);
      for (int i = 0; i < readers.length; i++) {
        columns[i].store(size, readers[i], row);
      }
      return size++;
    }
  }
}

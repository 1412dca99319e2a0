package dev.coppice.exec.hash;

import dev.coppice.exec.hash.KeyPacking.ValueRange;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.ParallelRun;
import dev.coppice.exec.pipeline.Shortcut;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.Vector;
import java.util.Collections;
import java.util.List;

/**
 * Gives each distinct key an id, counting from zero in order of arrival. NULL is a value like any
 * other. One thread adds, through a {@link KeyCursor}, or several {@link #load}. After that, any
 * number may find.
 */
public final class KeyTable {
  public static final int ABSENT = -1;

  private static final double MAX_CODES = 0x1p32;
  private static final int SMALL_ARRAY = 1 << 16;
  private static final int LARGEST_ARRAY = 1 << 28;
  private static final int ARRAY_ENTRIES_PER_KEY = 16;
  private static final int MAX_KEYS = 1 << 28;
  private static final int FEW_TEXTS = 256;

  /** With so many codes for each key, a growing table is a few doublings from needing no hash. */
  private static final int SOON_AN_ARRAY = 8 * ARRAY_ENTRIES_PER_KEY;

  /** Leaves room for the keys at either end of a range that a sample has missed. */
  private static final double SAMPLE_MARGIN = 1.0 / 32;

  private final List<KeyColumn> columns;
  private final Context context;
  private KeyPacking packing;
  private KeyIndex index;
  private int size;
  private int[] newRows = {};

  public KeyTable(List<DataType> types, Context context) {
    this.context = context;
    columns = Lists.map(types, type -> new KeyColumn(type, context.cancellation()));
    packing = new KeyPacking(Collections.nCopies(types.size(), ValueRange.EMPTY));
    index = chooseIndex(0, false);
  }

  /**
   * Fills an empty table of one integer column with NULL and a whole range around a sample, if that
   * makes a number of keys between the two. It spares a large table one cache miss for each row.
   */
  public boolean fillAround(Vector sample, int fewest, int most) {
    ValueRange range =
        ValueRange.EMPTY.covering(new Gatherer().flatten(sample), 0).widened(SAMPLE_MARGIN);
    if (range.span() <= fewest || range.span() >= most) {
      return false;
    }
    size = (int) range.span();
    columns.get(0).fill(range.min(), range.max());
    packing = new KeyPacking(List.of(range));
    index = chooseIndex(size, true);
    return true;
  }

  /** How far a table has grown. */
  public static final class Extent {
    private final KeyPacking packing;
    private final int size;
    private final List<Interner.Size> interned;

    private Extent(KeyTable table) {
      packing = table.packing;
      size = table.size;
      interned = Lists.map(table.columns, KeyColumn::interned);
    }
  }

  public Extent extent() {
    return new Extent(this);
  }

  /**
   * Spares an empty table the steps by which a similar one grew. Returns how many keys it has made
   * room for.
   */
  public int expect(Extent similar) {
    int keys = withMargin(similar.size);
    packing = similar.packing;
    index = chooseIndex(keys, false);
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).expect(keys, similar.interned.get(i));
    }
    return keys;
  }

  static int withMargin(int expected) {
    return (int) Math.min(MAX_KEYS, expected * 9L / 8);
  }

  private KeyIndex chooseIndex(int keys, boolean isFilled) {
    if (isFilled) {
      context.took(Shortcut.DENSE_KEYS);
      return new DenseIndex(packing);
    }
    if (suitsArray(keys)) {
      return new ArrayIndex(packing);
    }
    Slots slots = new Slots(keys, context.cancellation());
    return packing.span() <= MAX_CODES
        ? new PackedIndex(packing, slots)
        : new HashedIndex(this::stored, slots);
  }

  private boolean suitsArray(int keys) {
    return packing.span()
        <= Math.min(LARGEST_ARRAY, Math.max(SMALL_ARRAY, (long) ARRAY_ENTRIES_PER_KEY * keys));
  }

  public int size() {
    return size;
  }

  /**
   * Whether a hash table, of whole keys or of one column's texts, is about as large as this, and
   * likely to stay.
   */
  public boolean hashesMostKeys() {
    boolean mayFillIn = columns.size() == 1 && packing.span() <= (double) size * SOON_AN_ARRAY;
    return (index instanceof PackedIndex && !mayFillIn)
        || index instanceof HashedIndex
        || Lists.any(columns, column -> column.interned().values() > size / 2);
  }

  /** Whether the keys combine texts that are many, though each is in several keys. */
  public boolean repeatsManyTexts() {
    int most = columns.stream().mapToInt(column -> column.interned().values()).max().orElse(0);
    return most > FEW_TEXTS && most <= size / 2;
  }

  boolean hashes() {
    return index instanceof PackedIndex || index instanceof HashedIndex;
  }

  public KeyCursor newCursor() {
    return new KeyCursor(this, Lists.map(columns, KeyColumn::newReader), context);
  }

  /** Returns the values of some keys, in arrays of their own. */
  public Batch decode(int[] ids, int count) {
    return new Batch(count).plus(Lists.map(columns, column -> column.decode(ids, count)));
  }

  public long retainedBytes() {
    long bytes = index.retainedBytes();
    for (KeyColumn column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  /**
   * Fills an empty table with many rows at once, on several workers. After that it can only find.
   * The keys must stay as they are, and the id of each is the number of its first row.
   *
   * @param ids each row's number, or {@link #ABSENT} to leave it out; they become the rows' ids
   */
  public void load(Batch keys, int[] ids) {
    size = checked(keys.size());
    for (int i = 0; i < keys.width(); i++) {
      columns.get(i).load(keys.column(i), context);
      packing = packing.covering(i, columns.get(i).longs(), 0);
    }
    index = chooseIndex(size, false);
    int[] codes = new int[size];
    ParallelRun.forStretches(size, context, (from, to) -> encode(from, to, codes));
    index.load(codes, ids, context);
  }

  private void encode(int from, int to, int[] all) {
    RowPicker slicer = RowPicker.ofAll(columns.size());
    long[] codes = new long[Math.min(to - from, Batch.DEFAULT_SIZE)];
    for (int first = from; first < to; first += codes.length) {
      int count = Math.min(codes.length, to - first);
      index.encode(slicer.slice(stored(), first, count), codes);
      for (int i = 0; i < count; i++) {
        all[first + i] = (int) codes[i];
      }
    }
  }

  private static int checked(int keys) {
    if (keys > MAX_KEYS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "One hash table can't hold over %,d keys. Lower memory_limit, so that it spills",
          MAX_KEYS);
    }
    return keys;
  }

  boolean find(Batch keys, long[] codes, int[] ids) {
    return index.find(keys, codes, ids);
  }

  void add(Batch keys, long[] codes, int[] ids) {
    int most = checked(size + keys.size());
    boolean hasFilledIn = index instanceof PackedIndex && suitsArray(most);
    int total = hasFilledIn ? KeyIndex.OUTGROWN : index.add(keys, codes, ids);
    if (total == KeyIndex.OUTGROWN) {
      reindex(keys, most);
      total = index.add(keys, codes, ids);
    }
    if (total > size) {
      newRows = newRows.length < ids.length ? new int[ids.length] : newRows;
      for (int row = 0, added = 0; size + added < total; row++) {
        newRows[added] = row;
        added += ids[row] == size + added ? 1 : 0;
      }
      for (int i = 0; i < keys.width(); i++) {
        columns.get(i).append(keys.column(i), newRows, total - size);
      }
      size = total;
    }
  }

  /** Moves the stored keys to an index that can take the coming ones too. */
  private void reindex(Batch coming, int most) {
    for (int i = 0; i < coming.width(); i++) {
      packing = packing.covering(i, coming.column(i), 0.5);
    }
    index = chooseIndex(most, false);
    RowPicker slicer = RowPicker.ofAll(columns.size());
    long[] codes = new long[Math.min(size, Batch.DEFAULT_SIZE)];
    int[] ids = new int[codes.length];
    for (int from = 0; from < size; from += codes.length) {
      context.cancellation().check();
      index.add(slicer.slice(stored(), from, Math.min(codes.length, size - from)), codes, ids);
    }
  }

  private Batch stored() {
    return new Batch(size).plus(Lists.map(columns, KeyColumn::longs));
  }
}

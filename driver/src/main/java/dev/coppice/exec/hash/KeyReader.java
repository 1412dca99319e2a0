package dev.coppice.exec.hash;

import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One worker's view of one key column of a batch, as a long for each row. */
final class KeyReader {
  /** A dictionary's entries are remembered once this many times its rows so far outnumber them. */
  private static final int ENTRIES_PER_ROW = 32;

  private final @Nullable Interner interner;
  private final Gatherer gatherer = new Gatherer();
  private long[] scratch = {};
  private int[] positions = {};
  private int[] numbers = {};

  @SuppressWarnings("UnusedVariable") // Written so that the loads that warm the cache are kept.
  private long touched;

  private @Nullable FlatVector dictionary;
  private long dictionaryRows;
  private boolean remembering;

  /** For each entry of the dictionary, two more than its number, or zero if not looked up yet. */
  private int[] remembered = {};

  /** The rows' values; only the first, if they are constant. */
  long[] values = {};

  boolean @Nullable [] nulls;
  boolean isConstant;

  KeyReader(@Nullable Interner interner) {
    this.interner = interner;
  }

  void read(Vector vector, boolean adds) {
    isConstant = vector instanceof ConstantVector;
    int count = isConstant ? 1 : vector.size();
    if (interner != null) {
      values = scratch(count);
      if (positions.length < count) {
        positions = new int[values.length];
        numbers = new int[values.length];
      }
      if (vector instanceof DictionaryVector coded && remembers(coded)) {
        readRemembered(coded, interner, adds);
      } else {
        readEach(vector, count, interner, adds);
      }
      return;
    }
    FlatVector flat = isConstant ? vector.flat() : gatherer.flatten(vector);
    nulls = flat.nulls();
    if (flat instanceof DoubleVector doubles) {
      values = scratch(count);
      for (int row = 0; row < count; row++) {
        values[row] = VectorOrder.sortable(doubles.values()[row]);
      }
    } else {
      values = ((LongVector) flat).values();
    }
  }

  boolean isNull(int row) {
    return nulls != null && nulls[isConstant ? 0 : row];
  }

  long value(int row) {
    return values[isConstant ? 0 : row];
  }

  private long[] scratch(int count) {
    scratch = scratch.length < count ? new long[KeyTable.roomFor(count)] : scratch;
    return scratch;
  }

  private boolean remembers(DictionaryVector coded) {
    if (coded.flat() != dictionary) {
      dictionary = coded.flat();
      dictionaryRows = 0;
      remembering = false;
    }
    dictionaryRows += coded.size();
    int entries = coded.flat().size();
    if (!remembering && dictionaryRows * ENTRIES_PER_ROW >= entries) {
      remembering = true;
      if (remembered.length < entries) {
        remembered = new int[entries];
      } else {
        Arrays.fill(remembered, 0, entries, 0);
      }
    }
    return remembering;
  }

  private void readEach(Vector vector, int count, Interner interner, boolean adds) {
    for (int row = 0; row < count; row++) {
      positions[row] = vector.position(row);
    }
    touched = interner.number(vector.flat(), positions, count, adds, numbers);
    for (int row = 0; row < count; row++) {
      values[row] = numbers[row];
    }
  }

  private void readRemembered(DictionaryVector coded, Interner interner, boolean adds) {
    int[] ids = coded.ids();
    int[] remembered = this.remembered;
    if (recall(ids, coded.size())) {
      return;
    }
    int unknown = 0;
    for (int row = 0, count = coded.size(); row < count; row++) {
      if (remembered[ids[row]] == 0) {
        // Any other value will do, to list the entry only once.
        remembered[ids[row]] = 1;
        positions[unknown++] = ids[row];
      }
    }
    touched = interner.number(coded.flat(), positions, unknown, adds, numbers);
    for (int i = 0; i < unknown; i++) {
      remembered[positions[i]] = numbers[i] + 2;
    }
    recall(ids, coded.size());
  }

  /** Returns whether every row's entry was remembered. */
  private boolean recall(int[] ids, int count) {
    int[] remembered = this.remembered;
    long[] values = this.values;
    int unknown = 0;
    for (int row = 0; row < count; row++) {
      int known = remembered[ids[row]];
      values[row] = known - 2L;
      unknown |= known - 1;
    }
    return unknown >= 0;
  }
}

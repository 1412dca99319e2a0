package dev.coppice.exec.hash;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the key of each combination of dictionary entries. Once a batch's combinations have all
 * been seen, its keys take one lookup a row, whatever their types.
 */
final class CodedKeys {
  private static final int MAX_COMBINATIONS = 1 << 14;
  private static final int UNSEEN = Integer.MIN_VALUE;

  private final @Nullable FlatVector[] dictionaries;
  private int[] keyOfCombination = {};
  private int[] ownCombinations = {};
  private boolean knowsAbsent;

  /** Whether {@link #keyOfCombination} is about the present dictionaries. */
  private boolean isCurrent;

  /** Each row's combination in the latest batch, or null if it isn't worth remembering. */
  private int @Nullable [] combinations;

  CodedKeys(int columns) {
    dictionaries = new FlatVector[columns];
  }

  /** Writes each row's key and returns true, unless some row's is not known. */
  boolean find(Batch batch, int[] keys) {
    int[] found = hasSameDictionaries(batch) ? combine(batch) : null;
    combinations = found;
    return found != null && lookUp(keyOfCombination, found, batch.size(), keys);
  }

  /** Whether some combination that it knows has no key. */
  boolean knowsAbsent() {
    return knowsAbsent;
  }

  /** Takes in the keys of the batch that {@link #find} gave up on. */
  void learn(int[] keys, int count) {
    int[] found = combinations;
    for (int row = 0; found != null && row < count; row++) {
      keyOfCombination[found[row]] = keys[row];
      knowsAbsent |= keys[row] == KeyTable.ABSENT;
    }
  }

  /** Dictionaries that serve only one batch would never repay the learning. */
  private boolean hasSameDictionaries(Batch batch) {
    boolean same = dictionaries.length > 0;
    long count = 1;
    for (int i = 0; i < dictionaries.length; i++) {
      if (!(batch.column(i) instanceof DictionaryVector coded)) {
        return false;
      }
      same &= dictionaries[i] == coded.flat();
      isCurrent &= same;
      dictionaries[i] = coded.flat();
      count = Math.min(count * coded.flat().size(), MAX_COMBINATIONS + 1);
    }
    if (!same || count > MAX_COMBINATIONS) {
      return false;
    }
    if (!isCurrent) {
      keyOfCombination = new int[(int) count];
      Arrays.fill(keyOfCombination, UNSEEN);
      isCurrent = true;
      knowsAbsent = false;
    }
    return true;
  }

  private int[] combine(Batch batch) {
    int[] combined = ((DictionaryVector) batch.column(0)).ids();
    for (int i = 1; i < dictionaries.length; i++) {
      if (ownCombinations.length < batch.size()) {
        ownCombinations = new int[KeyTable.roomFor(batch.size())];
      }
      DictionaryVector next = (DictionaryVector) batch.column(i);
      appendDigit(combined, next.flat().size(), next.ids(), batch.size(), ownCombinations);
      combined = ownCombinations;
    }
    return combined;
  }

  private static void appendDigit(int[] numbers, int base, int[] digits, int count, int[] out) {
    for (int row = 0; row < count; row++) {
      out[row] = numbers[row] * base + digits[row];
    }
  }

  private static boolean lookUp(int[] known, int[] combinations, int count, int[] keys) {
    int unseen = 0;
    for (int row = 0; row < count; row++) {
      int key = known[combinations[row]];
      keys[row] = key;
      // Adding one leaves only UNSEEN negative, and not ABSENT.
      unseen |= key + 1;
    }
    return unseen >= 0;
  }
}

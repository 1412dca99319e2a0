package dev.coppice.storage.vector;

import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.type.Bytes;

/** Hashes values so that those which SQL groups together agree, whatever their vectors' forms. */
@PerRow
public final class VectorHash {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final int LONG_TEXT = 128;
  private static final int BLOCK_BYTES = 4 * Long.BYTES;

  private VectorHash() {}

  /** Adds a value to a hash. The high bits are the best. */
  public static long combine(long hash, long value) {
    long product = (hash + value) * GOLDEN_RATIO;
    return (product ^ (product >>> 32)) * GOLDEN_RATIO;
  }

  public static long of(Vector vector, int row) {
    FlatVector flat = vector.flat();
    int position = vector.position(row);
    if (flat.isNull(position)) {
      return GOLDEN_RATIO;
    }
    if (flat instanceof BytesVector bytes) {
      return of(bytes.data(), bytes.starts()[position], bytes.lengths()[position]);
    }
    if (flat instanceof DoubleVector doubles) {
      return combine(0, VectorOrder.sortable(doubles.values()[position]));
    }
    long hash = 1;
    if (flat instanceof ArrayVector arrays) {
      for (int i = 0; i < arrays.lengths()[position]; i++) {
        hash = combine(hash, of(arrays.elements(), arrays.starts()[position] + i));
      }
    } else if (flat instanceof StructVector struct) {
      for (Vector field : struct.fields()) {
        hash = combine(hash, of(field, position));
      }
    } else {
      long low = flat.getLong(position);
      hash = combine((flat.getHigh(position) - (low >> 63)) * GOLDEN_RATIO, low);
    }
    return hash;
  }

  /** Agrees with the hash of the same integer in any vector. */
  public static long of(long value) {
    return combine(0, value);
  }

  public static long of(byte[] data, int start, int length) {
    long hash = length * GOLDEN_RATIO;
    int end = start + length;
    if (length < Long.BYTES) {
      long word = Long.reverseBytes(Bytes.shortWordAt(data, start, length));
      return combine(hash, word >>> (Long.SIZE - Byte.SIZE * length));
    }
    int rest = start;
    if (length > LONG_TEXT) {
      rest += (length - 1) / BLOCK_BYTES * BLOCK_BYTES;
      hash = combine(hash, ofBlocks(data, start, rest));
    }
    for (int i = rest; i < end - Long.BYTES; i += Long.BYTES) {
      hash = combine(hash, Bytes.wordAt(data, i));
    }
    return combine(hash, Bytes.wordAt(data, end - Long.BYTES));
  }

  /** Keeps four hashes, so that no multiplication waits for the one before it. */
  private static long ofBlocks(byte[] data, int from, int to) {
    long first = 1;
    long second = 2;
    long third = 3;
    long fourth = 4;
    for (int i = from; i < to; i += BLOCK_BYTES) {
      first = combine(first, Bytes.wordAt(data, i));
      second = combine(second, Bytes.wordAt(data, i + Long.BYTES));
      third = combine(third, Bytes.wordAt(data, i + 2 * Long.BYTES));
      fourth = combine(fourth, Bytes.wordAt(data, i + 3 * Long.BYTES));
    }
    return combine(combine(combine(of(first), second), third), fourth);
  }
}

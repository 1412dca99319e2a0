package dev.coppice.storage.parquet.encoding;

/** Unpacks integers of up to 32 bits, as many from each 64-bit load as fit. */
final class BitPacking {
  private BitPacking() {}

  /** Fills {@code into} between two indexes with the values that start at a bit of the data. */
  static void unpack(byte[] data, long firstBit, int width, int[] into, int from, int to) {
    int mask = (int) ((1L << width) - 1);
    long bit = firstBit;
    int next = from;
    for (; next < to && (bit & 7) != 0; next++, bit += width) {
      into[next] = (int) Buffers.getBits(data, bit) & mask;
    }
    if (width <= 16) {
      int groups = (to - next) / 8;
      if (width <= 8) {
        unpackWords(data, (int) (bit >>> 3), width, into, next, groups);
      } else {
        unpackGroups(data, (int) (bit >>> 3), width, into, next, groups);
      }
      next += groups * 8;
      bit += groups * 8L * width;
    }
    for (; next < to; next++, bit += width) {
      into[next] = (int) Buffers.getBits(data, bit) & mask;
    }
  }

  /** Eight values take {@code width} whole bytes, which here fit one word. */
  private static void unpackWords(
      byte[] data, int start, int width, int[] into, int from, int groups) {
    int mask = (1 << width) - 1;
    int offset = start;
    for (int i = from; i < from + groups * 8; i += 8, offset += width) {
      long word = Buffers.getLong(data, offset);
      into[i] = (int) word & mask;
      into[i + 1] = (int) (word >>>= width) & mask;
      into[i + 2] = (int) (word >>>= width) & mask;
      into[i + 3] = (int) (word >>>= width) & mask;
      into[i + 4] = (int) (word >>>= width) & mask;
      into[i + 5] = (int) (word >>>= width) & mask;
      into[i + 6] = (int) (word >>>= width) & mask;
      into[i + 7] = (int) (word >>> width) & mask;
    }
  }

  /** Eight values take {@code width} whole bytes, and each four of them fit one word. */
  private static void unpackGroups(
      byte[] data, int start, int width, int[] into, int from, int groups) {
    int mask = (1 << width) - 1;
    int halfBytes = width / 2;
    int halfShift = width % 2 * 4;
    int offset = start;
    for (int i = from; i < from + groups * 8; i += 8, offset += width) {
      long low = Buffers.getLong(data, offset);
      long high = Buffers.getLong(data, offset + halfBytes) >>> halfShift;
      into[i] = (int) low & mask;
      into[i + 4] = (int) high & mask;
      low >>>= width;
      high >>>= width;
      into[i + 1] = (int) low & mask;
      into[i + 5] = (int) high & mask;
      low >>>= width;
      high >>>= width;
      into[i + 2] = (int) low & mask;
      into[i + 6] = (int) high & mask;
      into[i + 3] = (int) (low >>> width) & mask;
      into[i + 7] = (int) (high >>> width) & mask;
    }
  }
}

package dev.coppice.planner.eval;

import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.vector.BytesVector;
import java.util.Arrays;
import java.util.List;

/** A fixed set of strings, probed without copying them. */
final class BytesSet {
  private final byte[][] slots;

  /** Bit n is set if some member's length is n modulo 64: most strangers need no hash. */
  private long lengths;

  BytesSet(List<Object> members) {
    slots = new byte[Integer.highestOneBit(members.size() + 4) * 4][];
    for (Object member : members) {
      byte[] bytes = ((Bytes) member).array();
      slots[find(bytes, 0, bytes.length)] = bytes;
      lengths |= 1L << bytes.length;
    }
  }

  /** Writes 1 for each value that is in the set, and 0 for the others. */
  void probe(BytesVector values, long[] found, int size) {
    for (int row = 0; row < size; row++) {
      int start = values.starts()[row];
      int length = values.lengths()[row];
      boolean possible = !values.isNull(row) && ((lengths >>> length) & 1) != 0;
      found[row] = possible && slots[find(values.data(), start, start + length)] != null ? 1 : 0;
    }
  }

  @PerRow
  private int find(byte[] data, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = hash * 31 + data[i];
    }
    int slot = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    while (slots[slot] != null
        && !Arrays.equals(slots[slot], 0, slots[slot].length, data, start, end)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}

package dev.coppice.exec.hash;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows sorted by a small number that each has, keeping their order otherwise. */
public final class Buckets {
  private final int[] starts;
  private final int[] rows;

  /** Sorts the rows, leaving out those whose bucket is negative. */
  public Buckets(int[] bucketOfRow, int bucketCount, Cancellation cancellation) {
    starts = new int[bucketCount + 1];
    for (int row = 0; row < bucketOfRow.length; row++) {
      checkNowAndThen(row, cancellation);
      if (bucketOfRow[row] >= 0) {
        starts[bucketOfRow[row]]++;
      }
    }
    for (int bucket = 0; bucket < bucketCount; bucket++) {
      starts[bucket + 1] += starts[bucket];
    }
    rows = new int[starts[bucketCount]];
    for (int row = bucketOfRow.length - 1; row >= 0; row--) {
      checkNowAndThen(row, cancellation);
      if (bucketOfRow[row] >= 0) {
        rows[--starts[bucketOfRow[row]]] = row;
      }
    }
  }

  static void checkNowAndThen(int turn, Cancellation cancellation) {
    if ((turn & 0xFFFF) == 0xFFFF) {
      cancellation.check();
    }
  }

  /**
   * Writes the partition of each row, from the hash of its key, starting at {@code offset}. Rows
   * that shared a partition at one level are spread again at the next.
   */
  public static void partition(Batch keys, int level, int partitions, int[] out, int offset) {
    long[] hashes = new long[keys.size()];
    Arrays.fill(hashes, level + 1);
    for (int column = 0; column < keys.width(); column++) {
      Vector vector = keys.column(column);
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = VectorHash.combine(hashes[row], VectorHash.of(vector, row));
      }
    }
    for (int row = 0; row < hashes.length; row++) {
      out[offset + row] = (int) (((hashes[row] >>> 32) * partitions) >>> 32);
    }
  }

  /** Returns where each bucket starts in {@link #rows}, and then where the last one ends. */
  public int[] starts() {
    return starts;
  }

  public int[] rows() {
    return rows;
  }

  /** Returns a bucket's rows in pieces of at most {@code size}. */
  public List<int[]> pieces(int bucket, int size) {
    List<int[]> pieces = new ArrayList<>();
    for (int from = starts[bucket]; from < starts[bucket + 1]; from += size) {
      pieces.add(Arrays.copyOfRange(rows, from, Math.min(from + size, starts[bucket + 1])));
    }
    return pieces;
  }
}

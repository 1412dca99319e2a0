package dev.coppice.exec.join;

import dev.coppice.exec.hash.Buckets;
import dev.coppice.exec.hash.KeyTable;
import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Walks each probe row through the build rows of its key, passing over those that are out of range
 * or need no further match.
 *
 * <p>Where a probe row's first match is enough, the rows take turns: each offers one candidate,
 * those still unmatched offer two, then four, and so on.
 */
final class CandidateWalk {
  private final int[] starts;
  private final int[] rows;
  private final @Nullable RangeIndex range;
  private final int[] matchedUpTo;
  private final boolean[] matched;
  private final boolean takesTurns;
  private final int batchSize;

  private Batch values = BatchStream.NO_ROWS;
  private int[] positions = {};
  private int[] ends = {};

  /** The probe rows with candidates left. Those that have had their turn move to the front. */
  private int[] waiting = {};

  private int waitingCount;
  private int turn;
  private int kept;
  private int quota;

  CandidateWalk(JoinIndex index, Buckets buckets, JoinTable table, int batchSize) {
    starts = buckets.starts();
    rows = buckets.rows();
    range = index.range;
    matchedUpTo = index.matchedUpTo;
    matched = table.matched;
    takesTurns = table.shape.stopsEarly;
    this.batchSize = batchSize;
  }

  /** Starts on the probe rows that have these key ids and lookup values. */
  void start(int[] ids, Batch values) {
    this.values = values;
    if (waiting.length < values.size()) {
      waiting = new int[values.size()];
      positions = new int[values.size()];
      ends = new int[values.size()];
    }
    waitingCount = 0;
    for (int row = 0; row < values.size(); row++) {
      int id = ids[row];
      if (id != KeyTable.ABSENT) {
        ends[row] = starts[id + 1];
        positions[row] =
            range == null ? starts[id] : range.start(starts[id], ends[row], values, row);
        waiting[waitingCount++] = row;
      }
    }
    turn = 0;
    kept = 0;
    quota = takesTurns ? 1 : batchSize;
  }

  boolean isDone() {
    return waitingCount == 0;
  }

  /** Lists more candidates, and returns how many. */
  int next(byte @Nullable [] outcomes, byte enough, int[] probeRows, int[] buildRows) {
    int count = 0;
    for (; turn < waitingCount && count < batchSize; turn++) {
      int row = waiting[turn];
      if (outcomes != null && outcomes[row] >= enough) {
        continue;
      }
      int position = positions[row];
      int end = ends[row];
      int limit = Math.min(batchSize, count + quota);
      while (count < limit && (position = seek(position, end, row)) < end) {
        probeRows[count] = row;
        buildRows[count++] = rows[position++];
      }
      positions[row] = position;
      if (position < end) {
        if (!takesTurns) {
          return count;
        }
        waiting[kept++] = row;
      }
    }
    if (turn == waitingCount) {
      waitingCount = kept;
      turn = 0;
      kept = 0;
      quota = Math.min(2 * quota, batchSize);
    }
    return count;
  }

  @PerRow
  private int seek(int position, int end, int row) {
    while (true) {
      int inRange = range == null ? position : range.next(position, end, values, row);
      position = matchedUpTo.length == 0 ? inRange : nextUnmatched(inRange, end);
      if (position == inRange) {
        return position;
      }
    }
  }

  /** Workers race to shorten the jumps, but whatever any of them writes stays true. */
  @PerRow
  private int nextUnmatched(int from, int end) {
    int found = from;
    while (found < end && matched[rows[found]]) {
      found = Math.max(found + 1, matchedUpTo[found]);
    }
    while (from < found) {
      int next = Math.max(from + 1, matchedUpTo[from]);
      if (next < found) {
        matchedUpTo[from] = found;
      }
      from = next;
    }
    return found;
  }
}

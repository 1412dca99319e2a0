package dev.coppice.exec.window;

import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.storage.vector.Batch;

/**
 * A batch of a window's rows, with the rows at which each one's partition and ties start and end.
 */
final class Page {
  final int[] partitionStart;
  final int[] partitionEnd;
  final int[] peerStart;
  final int[] peerEnd;
  Batch batch = BatchStream.NO_ROWS;

  /** The number of the batch's first row in the whole input. */
  int first;

  private final WindowRows rows;
  private int partitionFrom;
  private int partitionTo;
  private int peersFrom;
  private int peersTo;

  Page(WindowRows rows) {
    this.rows = rows;
    int room = Math.min(rows.size(), rows.context.batchSize());
    partitionStart = new int[room];
    partitionEnd = new int[room];
    peerStart = new int[room];
    peerEnd = new int[room];
  }

  int size() {
    return batch.size();
  }

  void advance(Batch next) {
    first += batch.size();
    batch = next;
    for (int i = 0; i < next.size(); i++) {
      int row = first + i;
      if (row == partitionTo) {
        partitionFrom = row;
        partitionTo = rows.partitionStarts.nextSetBit(row + 1);
      }
      if (row == peersTo) {
        peersFrom = row;
        peersTo = rows.peerStarts.nextSetBit(row + 1);
      }
      partitionStart[i] = partitionFrom;
      partitionEnd[i] = partitionTo;
      peerStart[i] = peersFrom;
      peerEnd[i] = peersTo;
    }
  }
}

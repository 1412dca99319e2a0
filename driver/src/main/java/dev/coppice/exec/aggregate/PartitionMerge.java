package dev.coppice.exec.aggregate;

import dev.coppice.exec.memory.Reservation;
import dev.coppice.exec.memory.StoredBatch;
import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges the states of one partition and gives its results, splitting it again if it is too large.
 */
final class PartitionMerge implements BatchStream {
  private static final int DEEPEST_LEVEL = 4;

  private final Aggregate aggregate;
  private final int level;
  private final Context context;
  private final BatchStream states;
  private final Reservation reservation;
  private final Partitions spilled;
  private Groups groups;
  private @Nullable BatchStream results;
  private int nextPart;

  PartitionMerge(Aggregate aggregate, List<StoredBatch> states, int level, Context context) {
    this.aggregate = aggregate;
    this.level = level;
    this.context = context;
    this.states = BatchStream.of(states);
    reservation = context.memory().newReservation();
    spilled = new Partitions(aggregate, level, context);
    groups = new Groups(aggregate, context);
  }

  @Override
  public @Nullable Batch next() {
    if (results == null) {
      mergeOneBatch();
      return NO_ROWS;
    }
    Batch batch = results.next();
    if (batch == null && !spilled.isEmpty() && nextPart < Partitions.COUNT) {
      results = new PartitionMerge(aggregate, spilled.take(nextPart++), level + 1, context);
      return NO_ROWS;
    }
    if (batch == null) {
      reservation.release();
    }
    return batch;
  }

  private void mergeOneBatch() {
    Batch batch = states.next();
    if (batch == null) {
      if (!spilled.isEmpty()) {
        spill();
      }
      reservation.set(groups.retainedBytes());
      results = groups.stream(0, groups.size(), true);
      return;
    }
    groups.merge(batch);
    if (groups.size() == 1 || level == DEEPEST_LEVEL) {
      reservation.require(groups.bytesToGrow(), GroupingSink.ONE_GROUP);
    } else if (!reservation.tryResizeAgain(groups.bytesToGrow())) {
      spill();
    }
  }

  private void spill() {
    spilled.spill(groups);
    groups = new Groups(aggregate, context);
    reservation.release();
  }
}

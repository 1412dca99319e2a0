package dev.coppice.exec.aggregate;

import dev.coppice.exec.memory.Reservation;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.Shortcut;
import dev.coppice.exec.pipeline.Sink;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.vector.Batch;

/**
 * Aggregates one worker's rows, spilling its groups whenever they outgrow the memory limit. If a
 * large table would cost a cache miss a row and spare little, it deals the rows to partitions
 * instead, for as long as memory allows.
 */
final class GroupingSink implements Sink {
  static final String ONE_GROUP = "the values of one group";
  private static final int MORSELS_PER_EXTRA_ROW = 16;

  private final Aggregate aggregate;
  private final Context context;
  private final Partitions partitions;
  private final Dealer dealer;
  private final GroupFeeder feeder;
  private final boolean keepsValues;
  private boolean mayDeal = true;
  private boolean dealing;
  private long rowsSeen;

  final Reservation reservation;
  Groups groups;

  GroupingSink(Aggregate aggregate, Partitions partitions, Dealer dealer, Context context) {
    this.aggregate = aggregate;
    this.context = context;
    this.partitions = partitions;
    reservation = context.memory().newReservation();
    this.dealer = dealer;
    groups = new Groups(aggregate, context);
    feeder =
        new GroupFeeder(
            aggregate, aggregate.input().output(), () -> groups, this::reserveOrSpill, context);
    keepsValues = Lists.any(aggregate.calls(), call -> call.value().function().keepsValues());
  }

  @Override
  public void accept(Batch batch, long morsel) {
    if (dealing) {
      dealing = dealer.deal(batch);
      if (dealing) {
        return;
      }
      finish();
    }
    feeder.add(batch);
    rowsSeen += batch.size();
    if (mayDeal && isWorthDealing()) {
      startDealing();
    }
  }

  private void reserveOrSpill() {
    if (aggregate.keys().isEmpty()) {
      reservation.require(groups.bytesToGrow(), ONE_GROUP);
    } else if (!reservation.tryResize(groups.bytesToGrow())) {
      spill();
    }
  }

  /**
   * The larger a table is, the more rows each group must have taken to be worth its place. Groups
   * that keep every value spare nothing, however many rows they take.
   */
  private boolean isWorthDealing() {
    double size = groups.size();
    if (keepsValues) {
      return size >= context.batchSize() && rowsSeen >= Groups.cachedRows(context);
    }
    return groups.gainsFromPartitions()
        && (double) rowsSeen / size < 1 + size / MORSELS_PER_EXTRA_ROW / context.morselSize();
  }

  /** The groups so far go first, so that each key's rows stay in order. */
  private void startDealing() {
    mayDeal = false;
    dealing = !aggregate.keys().isEmpty() && dealer.reserve(groups.retainedBytes());
    if (dealing) {
      partitions.keep(groups);
      discard();
      context.took(Shortcut.DEALT_ROWS);
    }
  }

  @Override
  public void finish() {
    dealer.finish();
  }

  void spill() {
    mayDeal = false;
    partitions.spill(groups);
    discard();
  }

  void release() {
    reservation.release();
    dealer.release();
  }

  void discard() {
    groups = new Groups(aggregate, context);
    reservation.release();
  }
}

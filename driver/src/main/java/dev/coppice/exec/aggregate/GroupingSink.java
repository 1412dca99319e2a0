package dev.coppice.exec.aggregate;

import dev.coppice.exec.memory.Reservation;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.operator.FilterStep;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.Sink;
import dev.coppice.exec.pipeline.Step;
import dev.coppice.planner.aggregate.AggregateCall;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.plan.Binding;
import dev.coppice.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates one worker's rows, spilling its groups whenever they outgrow the memory limit. */
final class GroupingSink implements Sink {
  static final String ONE_GROUP = "the values of one group";

  /**
   * Computes a call's arguments: from the shared projection, or only for rows that pass a filter.
   */
  private record Feed(@Nullable FilterStep filter, Step arguments) {}

  private final Aggregate aggregate;
  private final Context context;
  private final Partitions spilled;
  private final RowPicker keys;
  private final Step sharedArguments;
  private final List<Feed> feeds = new ArrayList<>();
  private int[] filteredGroups = {};

  final Reservation reservation;
  Groups groups;

  GroupingSink(Aggregate aggregate, Partitions spilled, Context context) {
    this.aggregate = aggregate;
    this.context = context;
    this.spilled = spilled;
    reservation = context.memory().newReservation();
    groups = new Groups(aggregate, context);
    List<Column> inputs = aggregate.input().output();
    keys = RowPicker.of(aggregate.keys(), inputs);
    List<Expression> shared = new ArrayList<>();
    for (Binding<AggregateCall> binding : aggregate.calls()) {
      AggregateCall call = binding.value();
      feeds.add(
          call.filter().equals(Literal.TRUE)
              ? sharedFeed(call, shared)
              : filteredFeed(call, inputs));
    }
    sharedArguments = context.projection(shared, inputs);
  }

  private static Feed sharedFeed(AggregateCall call, List<Expression> shared) {
    int[] positions = new int[call.arguments().size()];
    for (int i = 0; i < positions.length; i++) {
      Expression argument = call.arguments().get(i);
      positions[i] = argument.isDeterministic() ? shared.indexOf(argument) : -1;
      if (positions[i] < 0) {
        positions[i] = shared.size();
        shared.add(argument);
      }
    }
    return new Feed(null, new RowPicker(positions)::all);
  }

  private Feed filteredFeed(AggregateCall call, List<Column> inputs) {
    List<Column> read = Context.columnsOf(call.arguments());
    return new Feed(
        new FilterStep(call.filter(), inputs, read, context),
        context.projection(call.arguments(), read));
  }

  @Override
  public void accept(Batch batch, long morsel) {
    int[] groupOfRow = groups.groupsOf(keys.all(batch));
    Batch shared = sharedArguments.apply(batch);
    for (int call = 0; call < feeds.size(); call++) {
      Feed feed = feeds.get(call);
      FilterStep filter = feed.filter();
      Batch rows = filter == null ? shared : filter.apply(batch);
      if (rows.size() > 0) {
        groups.add(
            call,
            feed.arguments().apply(rows),
            filter == null ? groupOfRow : pick(groupOfRow, filter.selected(), rows.size()));
      }
    }
    if (aggregate.keys().isEmpty()) {
      reservation.require(groups.bytesToGrow(), ONE_GROUP);
    } else if (!reservation.tryResize(groups.bytesToGrow())) {
      spill();
    }
  }

  private int[] pick(int[] groupOfRow, int[] rows, int count) {
    filteredGroups = filteredGroups.length < count ? new int[groupOfRow.length] : filteredGroups;
    for (int i = 0; i < count; i++) {
      filteredGroups[i] = groupOfRow[rows[i]];
    }
    return filteredGroups;
  }

  void spill() {
    spilled.spill(groups);
    discard();
  }

  void discard() {
    groups = new Groups(aggregate, context);
    reservation.release();
  }
}

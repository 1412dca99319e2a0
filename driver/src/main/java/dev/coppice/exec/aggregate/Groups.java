package dev.coppice.exec.aggregate;

import dev.coppice.exec.codegen.FusedUpdates;
import dev.coppice.exec.hash.Buckets;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.planner.aggregate.Accumulator;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.storage.type.Layout;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Groups with their accumulators. A batch of states has the keys, and then each call's state. */
final class Groups {
  /** Fewer groups stay in the processor's cache, so how they are found hardly matters. */
  private static final int CACHED_GROUPS = 1 << 17;

  private final Aggregate aggregate;
  private final Context context;
  private final int keyCount;
  private final RowPicker keyColumns;
  private GroupKeys keys;
  private Accumulator[] accumulators;
  private int capacity;
  private boolean mayTurnDense;

  Groups(Aggregate aggregate, Context context) {
    this(aggregate, tableKeys(aggregate, context), context);
    mayTurnDense = keyCount == 1 && aggregate.keys().get(0).type().layout() == Layout.LONG;
  }

  private Groups(Aggregate aggregate, GroupKeys keys, Context context) {
    this.aggregate = aggregate;
    this.keys = keys;
    this.context = context;
    keyCount = aggregate.keys().size();
    keyColumns = RowPicker.ofAll(keyCount);
    accumulators = new Accumulator[aggregate.calls().size()];
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call] = aggregate.calls().get(call).value().function().newAccumulator();
    }
  }

  private static GroupKeys tableKeys(Aggregate aggregate, Context context) {
    return new TableKeys(Context.typesOf(aggregate.keys()), context.cancellation());
  }

  int size() {
    return keys.size();
  }

  /** Returns the slot of each row's group, making those that are new. */
  int[] groupsOf(Batch rows) {
    if (mayTurnDense && size() >= CACHED_GROUPS && size() + rows.size() > capacity) {
      DenseKeys dense = DenseKeys.around(rows.column(0), size() * 3 / 4, mostDenseSlots());
      if (dense != null) {
        moveTo(dense);
      }
    }
    int[] slots = keys.add(rows);
    if (slots == null) {
      moveTo(tableKeys(aggregate, context));
      return groupsOf(rows);
    }
    if (keys.slotCount() > capacity) {
      capacity = Math.max(keys.slotCount(), 2 * capacity);
      for (Accumulator accumulator : accumulators) {
        accumulator.grow(capacity);
      }
    }
    return slots;
  }

  /** The states are about to double anyway. A wider range is allowed where memory is plentiful. */
  private int mostDenseSlots() {
    long bytesPerSlot = 1 + retainedBytes() / capacity;
    long affordable =
        context.settings().memoryLimit() / 4 / context.settings().threads() / bytesPerSlot;
    return (int) Math.min(1 << 28, Math.max(3L * capacity, Math.min(16L * capacity, affordable)));
  }

  private void moveTo(GroupKeys others) {
    Groups moved = new Groups(aggregate, others, context);
    moved.mergeAll(this);
    keys = moved.keys;
    accumulators = moved.accumulators;
    capacity = moved.capacity;
    mayTurnDense = false;
  }

  void mergeAll(Groups other) {
    BatchStream states = other.stream(0, other.size(), false);
    for (Batch batch = states.next(); batch != null; batch = states.next()) {
      context.cancellation().check();
      merge(batch);
    }
  }

  /** Adds rows of the batch that {@link #groupsOf} saw last to one call. */
  void add(int call, Batch arguments, int[] groups) {
    if (keys.wasConstant()) {
      accumulators[call].addToOneGroup(arguments, groups);
    } else {
      accumulators[call].add(arguments, groups);
    }
  }

  /**
   * Returns how many rows a generated loop added to its calls. For one group the kernels are
   * quicker.
   */
  int addFused(FusedUpdates updates, Batch input, int[] groups) {
    return keys.wasConstant() ? 0 : updates.apply(input, groups, accumulators);
  }

  void merge(Batch states) {
    int[] groups = groupsOf(keyColumns.all(states));
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call].merge(states.column(keyCount + call), groups);
    }
  }

  Batch states(int[] groups) {
    return rows(groups, false);
  }

  /** Gives the states, or the results, of the groups from {@code from} up to {@code to}. */
  BatchStream stream(int from, int to, boolean results) {
    return new BatchStream() {
      private int next = from;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(context.batchSize(), to - next);
        next += count;
        return count == 0 ? null : rows(RowPicker.sequence(next - count, count), results);
      }
    };
  }

  private Batch rows(int[] groups, boolean results) {
    int[] slots = keys.slotsOf(groups);
    Vector[] columns = Arrays.copyOf(keys.decode(slots), keyCount + accumulators.length);
    for (int call = 0; call < accumulators.length; call++) {
      columns[keyCount + call] =
          results
              ? accumulators[call].results(slots, slots.length)
              : accumulators[call].states(slots, slots.length);
    }
    return new Batch(slots.length, columns);
  }

  /** Sorts the groups by the hash of their keys. */
  Buckets partition(int level, int partitions) {
    int[] partitionOfGroup = new int[size()];
    for (int from = 0; from < size(); from += Batch.DEFAULT_SIZE) {
      context.cancellation().check();
      int count = Math.min(Batch.DEFAULT_SIZE, size() - from);
      Vector[] values = keys.decode(keys.slotsOf(RowPicker.sequence(from, count)));
      Buckets.partition(new Batch(count, values), level, partitions, partitionOfGroup, from);
    }
    return new Buckets(partitionOfGroup, partitions, context.cancellation());
  }

  long retainedBytes() {
    long bytes = keys.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes;
  }

  /** Returns the memory that lets the next batch double every array. */
  long bytesToGrow() {
    return 2 * retainedBytes();
  }
}

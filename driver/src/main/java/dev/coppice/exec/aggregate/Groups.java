package dev.coppice.exec.aggregate;

import dev.coppice.exec.codegen.FusedUpdates;
import dev.coppice.exec.hash.Buckets;
import dev.coppice.exec.hash.KeyTable;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.planner.aggregate.Accumulator;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Groups with their accumulators. A batch of states has the keys, and then each call's state. */
final class Groups {
  private static final int CACHED_GROUPS = 1 << 18;
private static final int SAMPLED_ROWS = 64;

private final Context context;
  private final int keyCount;
  private final KeyTable table;
  private final KeyTable.Cursor cursor;
  private final Accumulator[] accumulators;
  private final RowPicker keyColumns;
  private int capacity;

  Groups(Aggregate aggregate, Context context) {
    this.context = context;
    keyCount = aggregate.keys().size();
    table = new KeyTable(Context.typesOf(aggregate.keys()), context.cancellation());
    cursor = table.newCursor();
    keyColumns = RowPicker.ofAll(keyCount);
    accumulators = new Accumulator[aggregate.calls().size()];
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call] = aggregate.calls().get(call).value().function().newAccumulator();
    }
  }

  int size() {
    return table.size();
  }

  /** Returns the group of each row of keys, making those that are new. */
  int[] groupsOf(Batch keys) {
    int[] groups = cursor.add(keys);
    if (table.size() > capacity) {
      capacity = Math.max(table.size(), 2 * capacity);
      for (Accumulator accumulator : accumulators) {
        accumulator.grow(capacity);
      }
    }
    return groups;
  }

  /**
 * Whether a batch's groups lie far apart in a table too large for the processor's cache, so that
 * taking rows {@link #regionsOf region by region} would pay.
 */
boolean missCache(int[] groups, int count) {
  if (size() < CACHED_GROUPS || !table.hasRegions()) {
    return false;
  }
  int jumps = 0;
  for (int row = 1; row < Math.min(count, SAMPLED_ROWS); row++) {
    jumps += Math.abs(groups[row] - groups[row - 1]) > CACHED_GROUPS / 8 ? 1 : 0;
  }
  return jumps > SAMPLED_ROWS * 2 / 3;
}

int[] regionsOf(Batch keys, int regions) {
  return cursor.regionsOf(keys, regions);
}

/** Adds rows of the batch that {@link #groupsOf} saw last to one call. */
  void add(int call, Batch arguments, int[] groups) {
    if (cursor.wasConstant()) {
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
    return cursor.wasConstant() ? 0 : updates.apply(input, groups, accumulators);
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
    Vector[] columns =
        Arrays.copyOf(table.decode(groups, groups.length), keyCount + accumulators.length);
    for (int call = 0; call < accumulators.length; call++) {
      columns[keyCount + call] =
          results
              ? accumulators[call].results(groups, groups.length)
              : accumulators[call].states(groups, groups.length);
    }
    return new Batch(groups.length, columns);
  }

  /** Sorts the groups by the hash of their keys. */
  Buckets partition(int level, int partitions) {
    int[] partitionOfGroup = new int[size()];
    for (int from = 0; from < size(); from += Batch.DEFAULT_SIZE) {
      context.cancellation().check();
      int count = Math.min(Batch.DEFAULT_SIZE, size() - from);
      Batch keys = new Batch(count, table.decode(RowPicker.sequence(from, count), count));
      Buckets.partition(keys, level, partitions, partitionOfGroup, from);
    }
    return new Buckets(partitionOfGroup, partitions, context.cancellation());
  }

  long retainedBytes() {
    long bytes = table.retainedBytes();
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

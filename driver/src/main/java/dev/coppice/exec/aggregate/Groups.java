package dev.coppice.exec.aggregate;

import dev.coppice.exec.codegen.FusedUpdates;
import dev.coppice.exec.hash.Buckets;
import dev.coppice.exec.hash.KeyCursor;
import dev.coppice.exec.hash.KeyTable;
import dev.coppice.exec.memory.BatchBytes;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.planner.aggregate.Accumulator;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.Layout;
import dev.coppice.storage.type.StructType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups with their accumulators, which know each by its key's id. A batch of states has the keys,
 * and then each call's state.
 */
final class Groups {
  /**
   * Fewer morsels of groups stay in the processor's cache, so how they are found hardly matters.
   */
  private static final int CACHED_MORSELS = 4;

  private final Aggregate aggregate;
  private final Context context;
  private final int keyCount;
  private final boolean hasOneLargeArray;
  private final RowPicker keyColumns;
  private KeyTable table;
  private KeyCursor cursor;
  private Accumulator[] accumulators;
  private int capacity;

  /** A bit for each id that some row has had, if the table was filled with keys in advance. */
  private long @Nullable [] used;

  Groups(Aggregate aggregate, Context context) {
    this.aggregate = aggregate;
    this.context = context;
    keyCount = aggregate.keys().size();
    hasOneLargeArray = Lists.any(Partitions.stateTypes(aggregate), Groups::variesInSize);
    keyColumns = RowPicker.ofAll(keyCount);
    table = new KeyTable(Context.typesOf(aggregate.keys()), context);
    cursor = table.newCursor();
    accumulators =
        Lists.map(aggregate.calls(), call -> call.value().function().newAccumulator())
            .toArray(new Accumulator[0]);
  }

  private static boolean variesInSize(DataType type) {
    return type instanceof StructType struct
        ? Lists.any(struct.fields(), field -> variesInSize(field.type()))
        : type.layout() == Layout.BYTES || type.layout() == Layout.ARRAY;
  }

  /** Returns the number of ids. Each is a group, unless the keys have turned dense. */
  int size() {
    return table.size();
  }

  /** Returns the id of each row's group, making those that are new. */
  int[] idsOf(Batch keys) {
    if (used == null && size() >= cachedRows(context) && size() + keys.size() > capacity) {
      tryDenseKeys(keys);
    }
    int[] ids = cursor.add(keys);
    if (size() > capacity) {
      grow(Math.max(size(), 2 * capacity));
    }
    if (used != null) {
      markUsed(used, ids, keys.size());
    }
    return ids;
  }

  private static void markUsed(long[] used, int[] ids, int count) {
    for (int row = 0; row < count; row++) {
      used[ids[row] >>> 6] |= 1L << ids[row];
    }
  }

  private void grow(int ids) {
    capacity = ids;
    used = used == null ? null : Arrays.copyOf(used, capacity / Long.SIZE + 1);
    for (Accumulator accumulator : accumulators) {
      accumulator.grow(capacity);
    }
  }

  /** How far some groups have grown. */
  record Extent(KeyTable.Extent keys, long bytesToGrow) {}

  Extent extent() {
    return new Extent(table.extent(), bytesToGrow());
  }

  /** Makes room, while it is empty, for about as many groups and such keys as others came to. */
  void expect(Extent others) {
    grow(table.expect(others.keys()));
  }

  /** Returns how many rows or groups stay in the processor's cache. */
  static int cachedRows(Context context) {
    return CACHED_MORSELS * context.morselSize();
  }

  /**
   * Whether finding a key takes a hash table that has outgrown the processor's cache, and would be
   * quicker in a partition's. It isn't where each partition must number the same many texts again.
   */
  boolean gainsFromPartitions() {
    return size() >= cachedRows(context) && table.hashesMostKeys() && !table.repeatsManyTexts();
  }

  /** Keys that come in order cover little of their range in one batch, and would soon leave it. */
  private void tryDenseKeys(Batch sample) {
    Groups dense = new Groups(aggregate, context);
    if (keyCount == 1
        && aggregate.keys().get(0).type().layout() == Layout.LONG
        && dense.table.fillAround(sample.column(0), size() * 3 / 4, mostDenseKeys())) {
      dense.used = new long[0];
      dense.mergeAll(this);
      table = dense.table;
      cursor = dense.cursor;
      accumulators = dense.accumulators;
      capacity = dense.capacity;
      used = dense.used;
    }
  }

  /** The states are about to double anyway. A wider range is allowed where memory is plentiful. */
  private int mostDenseKeys() {
    long bytesPerKey = 1 + retainedBytes() / capacity;
    long affordable =
        context.settings().memoryLimit() / 4 / context.settings().threads() / bytesPerKey;
    return (int) Math.min(1 << 27, Math.max(3L * capacity, Math.min(16L * capacity, affordable)));
  }

  void mergeAll(Groups other) {
    BatchStream states = other.stream(0, other.size(), false);
    for (Batch batch = states.next(); batch != null; batch = states.next()) {
      context.cancellation().check();
      if (batch.size() > 0) {
        merge(batch);
      }
    }
  }

  /** Adds rows of the batch that {@link #idsOf} saw last to one call. */
  void add(int call, Batch arguments, int[] ids) {
    if (cursor.wasConstant()) {
      accumulators[call].addToOneGroup(arguments, ids);
    } else {
      accumulators[call].add(arguments, ids);
    }
  }

  /** Returns whether a generated loop added the rows. */
  boolean addFused(FusedUpdates updates, Batch input, int[] ids) {
    return updates.apply(input, ids, cursor.wasConstant(), accumulators);
  }

  void merge(Batch states) {
    int[] ids = idsOf(keyColumns.all(states));
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call].merge(states.column(keyCount + call), ids);
    }
  }

  /** Returns how many groups make a batch, which is fewer when their states are large. */
  int batchSize() {
    long fitting = (long) BatchBytes.MAX * capacity / Math.max(1, retainedBytes());
    return (int) Math.max(1, Math.min(context.batchSize(), fitting));
  }

  Batch states(int[] ids) {
    return rows(ids, false);
  }

  /**
   * Gives the states, or the results, of the groups with ids from {@code from} up to {@code to}.
   */
  BatchStream stream(int from, int to, boolean results) {
    return BatchStream.ofStretches(
        from, to, batchSize(), (first, count) -> rows(usedIds(first, count), results));
  }

  private int[] usedIds(int first, int count) {
    int[] ids = RowPicker.sequence(first, count);
    if (used == null) {
      return ids;
    }
    int found = 0;
    for (int id : ids) {
      ids[found] = id;
      found += (int) (used[id / Long.SIZE] >>> id) & 1;
    }
    return Arrays.copyOf(ids, found);
  }

  private Batch rows(int[] ids, boolean results) {
    List<Vector> values =
        Lists.map(
            List.of(accumulators),
            one -> results ? one.results(ids, ids.length) : one.states(ids, ids.length));
    return table.decode(ids, ids.length).plus(values);
  }

  /** Sorts the groups' ids by the hash of their keys. */
  Buckets partition(int level, int partitions) {
    int[] partitionOfId = new int[size()];
    for (int from = 0; from < size(); from += Batch.DEFAULT_SIZE) {
      context.cancellation().check();
      int count = Math.min(Batch.DEFAULT_SIZE, size() - from);
      Batch keys = table.decode(RowPicker.sequence(from, count), count);
      Buckets.partition(keys, level, partitions, partitionOfId, from);
    }
    for (int id = 0; used != null && id < size(); id++) {
      partitionOfId[id] |= (int) (used[id / Long.SIZE] >>> id & 1) - 1;
    }
    return new Buckets(partitionOfId, partitions, context);
  }

  long retainedBytes() {
    long bytes = table.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes;
  }

  /**
   * Returns the memory that lets the next batch double every array. Where one array of text or
   * elements may be nearly everything, the old one counts too, as both exist for a moment.
   */
  long bytesToGrow() {
    return (hasOneLargeArray ? 3 : 2) * retainedBytes();
  }
}

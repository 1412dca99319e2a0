package dev.coppice.exec.aggregate;

import java.util.ArrayList;
import dev.coppice.storage.vector.Batch;
import dev.coppice.exec.hash.Buckets;
import java.util.function.Consumer;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.memory.Copies;
import dev.coppice.storage.type.DataType;
import java.util.List;
import dev.coppice.exec.memory.Reservation;
import dev.coppice.exec.memory.RowPicker;
import dev.coppice.exec.memory.Slice;

/**
 * Holds rows back, and then gives together those that belong to one region of a large table. The
 * table is then read from the processor's cache, rather than from memory once for each row. The
 * rows of a group keep their order.
 */
final class RegionBuffer {
  private static final int REGIONS = 32;
  private static final long MAX_BYTES = 32 << 20;

  /** A batch in the order of its rows' regions, and where each region starts in it. */
  private record Held(Batch rows, int[] starts) {}

  private final List<DataType> types;
  private final Context context;
  private final RowPicker picker;
  private final Reservation reservation;
  private final List<Held> held = new ArrayList<>();
  private long bytes;

  RegionBuffer(List<DataType> types, Context context) {
    this.types = types;
    this.context = context;
    picker = RowPicker.ofAll(types.size());
    reservation = context.memory().newReservation();
  }

  /** Takes a batch, and returns whether there is room for more. The table must not change. */
  boolean hold(Batch batch, Batch keys, Groups groups) {
    Buckets regions = new Buckets(groups.regionsOf(keys, REGIONS), REGIONS, context.cancellation());
    Batch copy = Copies.of(types, picker.pick(batch, regions.rows(), batch.size()));
    held.add(new Held(copy, regions.starts()));
    bytes += Copies.bytesOf(copy);
    return bytes < Math.min(MAX_BYTES, groups.retainedBytes() / 2) && reservation.tryResize(bytes);
  }

  /** Hands over all the rows, region by region. */
  void drain(Consumer<Batch> receiver) {
    List<Slice> slices = new ArrayList<>();
    int rows = 0;
    for (int region = 0; region < REGIONS; region++) {
      for (Held batch : held) {
        int from = batch.starts()[region];
        int to = batch.starts()[region + 1];
        if (rows + to - from > context.batchSize()) {
          give(slices, receiver);
          rows = 0;
        }
        if (to > from) {
          slices.add(new Slice(batch.rows(), from, to));
          rows += to - from;
        }
      }
    }
    give(slices, receiver);
    held.clear();
    bytes = 0;
    reservation.release();
  }

  private void give(List<Slice> slices, Consumer<Batch> receiver) {
    context.cancellation().check();
    if (!slices.isEmpty()) {
      receiver.accept(Copies.flat(types, slices));
      slices.clear();
    }
  }
}

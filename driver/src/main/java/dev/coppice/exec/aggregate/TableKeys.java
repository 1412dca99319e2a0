package dev.coppice.exec.aggregate;

import dev.coppice.exec.hash.KeyCursor;
import dev.coppice.exec.hash.KeyTable;
import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import java.util.List;

/** Keys of any kind, whose slots are in order of arrival. */
final class TableKeys implements GroupKeys {
  private final KeyTable table;
  private final KeyCursor cursor;

  TableKeys(List<DataType> types, Cancellation cancellation) {
    table = new KeyTable(types, cancellation);
    cursor = table.newCursor();
  }

  @Override
  public int[] add(Batch keys) {
    return cursor.add(keys);
  }

  @Override
  public boolean wasConstant() {
    return cursor.wasConstant();
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public int slotCount() {
    return table.size();
  }

  @Override
  public int[] slotsOf(int[] groups) {
    return groups;
  }

  @Override
  public Vector[] decode(int[] slots) {
    return table.decode(slots, slots.length);
  }

  @Override
  public long retainedBytes() {
    return table.retainedBytes();
  }
}

package dev.coppice.engine;

import dev.coppice.planner.analyzer.ResultColumn;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import dev.coppice.system.MemoryTable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rows that are all known already. */
final class MemoryResult implements Result {
  private final List<ResultColumn> columns;
  private final boolean empty;
  private final Iterator<Batch> batches;
  private long rowsLeft;

  MemoryResult(MemoryTable table, long maxRows) {
    columns =
        Lists.map(
            table.columns(),
            field -> new ResultColumn(field.name(), field.type(), Optional.empty()));
    empty = table.batches().isEmpty();
    batches = table.batches().iterator();
    rowsLeft = maxRows;
  }

  @Override
  public List<ResultColumn> columns() {
    return columns;
  }

  @Override
  public boolean isEmpty() {
    return empty;
  }

  @Override
  public boolean isCancelled() {
    return false;
  }

  @Override
  public @Nullable Batch next() {
    if (rowsLeft == 0 || !batches.hasNext()) {
      return null;
    }
    Batch batch = batches.next();
    int size = (int) Math.min(batch.size(), rowsLeft);
    rowsLeft -= size;
    Vector[] vectors = new Vector[batch.width()];
    Arrays.setAll(vectors, batch::column);
    return new Batch(size, vectors);
  }

  @Override
  public void close() {}
}

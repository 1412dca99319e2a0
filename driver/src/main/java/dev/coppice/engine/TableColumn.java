package dev.coppice.engine;

import dev.coppice.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/** A column of a table or a view. Positions count from one. */
public record TableColumn(int position, String name, DataType type, boolean isKey) {
  public @Nullable String remarks() {
    return isKey ? "partition key" : null;
  }
}

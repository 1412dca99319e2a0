package dev.coppice.engine;

import dev.coppice.storage.catalog.TableName;
import org.jspecify.annotations.Nullable;

/** A table, a temporary view or a system table, as tools list it. */
public record ListedTable(TableName name, boolean isView, @Nullable String remarks) {
  static final String TEMPORARY = "Temporary view";

  boolean isTemporary() {
    return TEMPORARY.equals(remarks);
  }
}

package dev.coppice.planner.analyzer;

import dev.coppice.storage.type.DataType;
import java.util.Optional;

/** What a result's column is called, and where it is from if it is a table's column unchanged. */
public record ResultColumn(String label, DataType type, Optional<Origin> origin) {
  /** A column of a table. */
  public record Origin(String schema, String table, String column) {}
}

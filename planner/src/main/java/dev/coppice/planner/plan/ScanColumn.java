package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import dev.coppice.storage.type.Field;

/**
 * A column that a scan gives.
 *
 * @param field its name in the table, and its type with the struct fields that nobody uses made
 *     VOID
 */
public record ScanColumn(Column column, Source source, Field field) {
  /** Where its values come from. */
  public enum Source {
    DATA,
    KEY,
    /** The value of {@code input_file_name()}. */
    FILE_NAME,
    /**
     * A scan with this column gives one row for each row group, which holds the number of its rows.
     */
    ROW_COUNT
  }
}

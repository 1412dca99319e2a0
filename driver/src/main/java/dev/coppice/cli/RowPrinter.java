package dev.coppice.cli;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the rows of one result as they come. */
interface RowPrinter {
  /** A column's label, and whether it holds numbers. */
  record Heading(String label, boolean numeric) {}

  /** Returns the value to give {@link #print} for a column of the current row. */
  default @Nullable Object read(ResultSet rows, int column) throws SQLException {
    return rows.getString(column);
  }

  void print(List<@Nullable Object> row);

  default void finish() {}
}

package dev.coppice.storage.catalog;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;

/** A table's columns moved under a plan. Planning the query again will see the new ones. */
public final class TableChangedException extends CoppiceException {
  private static final long serialVersionUID = 1;

  public TableChangedException(TableName table) {
    super(
        SqlState.UNREADABLE_TABLE,
        "The columns of " + table + " changed while the query was running. Run it again");
  }
}

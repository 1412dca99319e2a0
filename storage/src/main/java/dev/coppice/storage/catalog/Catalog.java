package dev.coppice.storage.catalog;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.error.SqlState;
import java.util.List;
import java.util.Optional;

/** The tables under a location. Safe for many threads; what it learns is shared across the JVM. */
public final class Catalog {
  private Catalog() {}

  /**
   * Opens a path as typed, or a URI. Fails with {@link SqlState#BAD_LOCATION} if nothing is there.
   */
  public static Catalog open(String location, CatalogOptions options) {
    throw new UnsupportedOperationException();
  }

  /** Returns the same text for every spelling of the location, without secrets. */
  public String canonicalLocation() {
    throw new UnsupportedOperationException();
  }

  /** Lists the schemas there are now, the default one always among them. */
  public List<String> schemas() {
    throw new UnsupportedOperationException();
  }

  /** Lists the tables there are now, broken ones too, opening no Parquet file. */
  public List<TableName> tables() {
    throw new UnsupportedOperationException();
  }

  /** Finds a table by names in any case, listing it the first time. Fails if it is broken. */
  public Optional<Table> find(String schema, String table, Cancellation cancellation) {
    throw new UnsupportedOperationException();
  }

  /** Like {@link #find}, but rechecks every folder of the table first. */
  public Optional<Table> refresh(String schema, String table, Cancellation cancellation) {
    throw new UnsupportedOperationException();
  }
}

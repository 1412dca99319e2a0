package dev.coppice.storage.parquet;

import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.type.StructType;
import java.util.OptionalLong;

/** What a file says about itself, in a compact form. */
public final class Footer {
  private Footer() {}

  /** Returns the file's footer, from a cache that is bounded in bytes and shared by the JVM. */
  public static Footer of(DataFile file) {
    throw new UnsupportedOperationException();
  }

  /** Returns the columns. Files with the same schema usually share one object. */
  public StructType schema() {
    throw new UnsupportedOperationException();
  }

  public long rows() {
    throw new UnsupportedOperationException();
  }

  public int rowGroups() {
    throw new UnsupportedOperationException();
  }

  public long rows(int rowGroup) {
    throw new UnsupportedOperationException();
  }

  /** Returns only what can be trusted, converted to the path's type, which is the table's. */
  public Bounds bounds(int rowGroup, ColumnPath column) {
    throw new UnsupportedOperationException();
  }

  /** Guesses the distinct values in a row group, from its statistics or its dictionary's size. */
  public OptionalLong distinctEstimate(int rowGroup, ColumnPath column) {
    throw new UnsupportedOperationException();
  }
}

package dev.coppice.storage.parquet;

import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.predicate.ColumnPredicate;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.vector.Vector;
import java.util.List;

/**
 * Reads row groups a batch at a time. One thread keeps one reader for a whole scan, so that its
 * buffers serve file after file. A column is fetched and decoded only when, and as far as, it is
 * asked for.
 */
public final class RowGroupReader implements AutoCloseable {
  /**
   * Prepares to read these columns, matched by name and widened to these types. A column or a field
   * that a file lacks is NULL, and so is a struct field whose type here is VOID, which is how a
   * query leaves out the leaves that it doesn't use.
   */
  public RowGroupReader(List<Field> columns, int batchSize) {}

  /**
   * Moves to a row group. Returns false if its bloom filters, dictionaries or page indexes show
   * that no row can satisfy the predicate. Otherwise rows that can't satisfy it may or may not be
   * passed over.
   */
  public boolean open(DataFile file, Footer footer, int rowGroup, ColumnPredicate predicate) {
    throw new UnsupportedOperationException();
  }

  /** Moves to the next batch, and returns its number of rows: zero at the end of the row group. */
  public int nextBatch() {
    throw new UnsupportedOperationException();
  }

  /**
   * Decodes a column of the current batch. Each column can be read once in a batch, or not at all.
   */
  public Vector read(int column) {
    throw new UnsupportedOperationException();
  }

  /**
   * Decodes only the first {@code count} of {@code rows}, which ascend within the current batch.
   */
  public Vector read(int column, int[] rows, int count) {
    throw new UnsupportedOperationException();
  }

  /** Returns the bytes fetched from storage so far, over all row groups. */
  public long bytesRead() {
    throw new UnsupportedOperationException();
  }

  /** Returns the data pages read so far, over all row groups. */
  public long dataPagesRead() {
    throw new UnsupportedOperationException();
  }

  /** Closes the current file. The reader can be opened again. */
  @Override
  public void close() {}
}

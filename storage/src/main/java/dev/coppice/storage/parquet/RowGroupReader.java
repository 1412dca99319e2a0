package dev.coppice.storage.parquet;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.format.BatchTakenBack;
import dev.coppice.storage.format.FileDescription;
import dev.coppice.storage.format.PieceReader;
import dev.coppice.storage.format.ReadMemory;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.parquet.column.ChunkDecoder;
import dev.coppice.storage.parquet.column.ColumnReader;
import dev.coppice.storage.parquet.column.CopyingReader;
import dev.coppice.storage.parquet.column.Projection;
import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.parquet.metadata.Chunk;
import dev.coppice.storage.parquet.page.FileSource;
import dev.coppice.storage.parquet.page.ReaderBudget;
import dev.coppice.storage.predicate.ColumnPredicate;
import dev.coppice.storage.predicate.Verdict;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads row groups. A column is fetched and decoded only when, and as far as, it is asked for.
 *
 * <p>The footer says how many rows make a batch on average. Where rows turn out longer, the batch
 * is taken back and offered in parts. Where a page of every column is more than the reader may
 * hold, it goes on with a {@link CopyingReader} for each.
 */
final class RowGroupReader implements PieceReader {
  /** Many columns with runs must not cut a batch to nothing. */
  private static final int SHORTEST_CUT = 128;

  private final List<Field> columns;
  private final int batchSize;
  private final FileSource source;
  private final ReaderBudget budget;
  private @Nullable Projection projection;
  private List<? extends ColumnReader> readers = List.of();
  private @Nullable DataFile file;
  private @Nullable Footer footer;
  private int rowGroup;
  private RowRanges remaining = new RowRanges();
  private double bytesPerRow;
  private int batchLimit;
  private long batchStart;

  /** The rows in earlier row groups of the file, or -1 until they are counted. */
  private long rowsBefore;

  private int batchRows;

  RowGroupReader(List<Field> columns, int batchSize, ReadMemory memory) {
    this.columns = List.copyOf(columns);
    this.batchSize = batchSize;
    this.batchLimit = batchSize;
    this.source = new FileSource(memory);
    this.budget = source.budget();
  }

  /** Looks closer by the bloom filters, dictionaries and page indexes. */
  @Override
  public boolean open(
      DataFile file, FileDescription description, int rowGroup, ColumnPredicate predicate) {
    Footer footer = (Footer) description;
    this.file = file;
    this.footer = footer;
    this.rowGroup = rowGroup;
    rowsBefore = -1;
    remaining = new RowRanges();
    long rows = footer.rowCount(rowGroup);
    try {
      if (projection == null || !projection.suits(footer.fileSchema(), footer.calendars())) {
        source.recycleBuffers();
        projection = project(columns);
      }
      List<Chunk> chunks = start(projection);
      readers = projection.readers();
      source.moveTo(file, chunks);
      bytesPerRow = bytesIn(chunks) / Math.max(1, rows);
      budget.expectBatches((long) (Math.min(rows, usualRows()) * bytesPerRow));
      if (rows > 0
          && predicate.testCloser(new ValueLookup(source, footer, rowGroup, projection.leaves()))
              != Verdict.NEVER) {
        remaining =
            footer.hasPageIndexes()
                ? new PageSkipping(source, footer, rowGroup).candidates(predicate)
                : RowRanges.all(rows);
        source.expectJumps(!remaining.isAll(rows));
      }
      if (budget.refusedBytes() > 0) {
        renewReaders();
      }
    } catch (RuntimeException e) {
      throw FormatException.explain(e, file.location());
    }
    return !remaining.isEmpty();
  }

  private Projection project(List<Field> wanted) {
    return new Projection(
        wanted,
        requireNonNull(footer).fileSchema(),
        footer.calendars(),
        footer::holdsOnlyNulls,
        source);
  }

  /** Moves readers to the row group's first row, and returns the chunks that they read. */
  private List<Chunk> start(Projection fresh) {
    List<Chunk> chunks = new ArrayList<>();
    for (ChunkDecoder leaf : fresh.leaves()) {
      Chunk chunk = requireNonNull(footer).chunk(rowGroup, leaf.leaf());
      chunks.add(chunk);
      leaf.open(chunk, footer.rowCount(rowGroup));
    }
    fresh.readers().forEach(ColumnReader::rewind);
    return chunks;
  }

  private static double bytesIn(List<Chunk> chunks) {
    double bytes = 1;
    for (Chunk chunk : chunks) {
      bytes += chunk.uncompressedBytes() + (double) chunk.values() * ReaderBudget.BYTES_PER_SLOT;
    }
    return bytes;
  }

  private int usualRows() {
    return (int) Math.max(1, Math.min(batchSize, ReaderBudget.BATCH_BYTES / bytesPerRow));
  }

  /** Drops the readers and all that they hold, and makes others that can start at any row. */
  private void renewReaders() {
    source.recycleBuffers();
    budget.expectBatches(ReaderBudget.BATCH_BYTES);
    if (budget.refusedBytes() == 0) {
      projection = project(columns);
      start(projection);
      readers = projection.readers();
    } else {
      projection = null;
      readers = columns.stream().map(this::copying).toList();
    }
  }

  private CopyingReader copying(Field column) {
    Supplier<ColumnReader> opener =
        () -> {
          Projection alone = project(List.of(column));
          start(alone);
          return alone.readers().get(0);
        };
    long rows = requireNonNull(footer).rowCount(rowGroup);
    return new CopyingReader(
        column.type(), opener, source, rows, budget.refusedBytes() / 2 / columns.size());
  }

  @Override
  public int nextBatch() {
    if (remaining.isEmpty()) {
      return 0;
    }
    if (budget.couldDoubleBatch()) {
      batchLimit = (int) Math.min(batchSize, 2L * batchLimit);
    }
    batchStart = remaining.first();
    batchRows = remaining.take(untilRunEnds(Math.min(batchLimit, usualRows())));
    budget.startBatch(batchRows);
    return batchRows;
  }

  @Override
  public long firstRowOfBatch() {
    if (rowsBefore < 0) {
      rowsBefore = requireNonNull(footer).rowsBefore(rowGroup);
    }
    return rowsBefore + batchStart;
  }

  /** A batch that stops with a long run has a constant for that column. */
  private int untilRunEnds(int most) {
    int rows = most;
    for (ColumnReader reader : readers) {
      int rest = reader.restOfLongRun(batchStart);
      rows = rest >= SHORTEST_CUT ? Math.min(rows, rest) : rows;
    }
    return rows;
  }

  @Override
  public Vector read(int column) {
    return decode(column, null, batchRows);
  }

  @Override
  public Vector read(int column, int[] rows, int count) {
    return count == 0
        ? ConstantVector.of(columns.get(column).type(), null, 0)
        : decode(column, count == batchRows ? null : rows, count);
  }

  private Vector decode(int column, int @Nullable [] rows, int count) {
    try {
      ColumnReader reader = readers.get(column);
      Vector vector =
          rows == null ? reader.read(batchStart, count) : reader.read(batchStart, rows, count);
      if (projection == null || budget.refusedBytes() == 0) {
        return vector;
      }
    } catch (BatchTakenBack tooLong) {
      batchLimit = Math.max(1, batchRows / 4);
    } catch (RuntimeException e) {
      throw FormatException.explain(
          e, "the column " + columns.get(column).name() + " of " + requireNonNull(file).location());
    }
    remaining.putBack(batchStart);
    renewReaders();
    throw new BatchTakenBack();
  }

  @Override
  public long bytesRead() {
    return source.bytesRead();
  }

  @Override
  public long dataPagesRead() {
    return source.dataPagesRead();
  }

  @Override
  public void recycleBuffers() {
    projection = null;
    readers = List.of();
    remaining = new RowRanges();
    source.recycleBuffers();
    budget.expectBatches(0);
  }

  @Override
  public void close() {
    source.close();
  }
}

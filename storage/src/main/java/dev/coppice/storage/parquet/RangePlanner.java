package dev.coppice.storage.parquet;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.parquet.column.Projection;
import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.parquet.metadata.Chunk;
import dev.coppice.storage.parquet.metadata.Extent;
import dev.coppice.storage.parquet.page.FileSource;
import dev.coppice.storage.type.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the few long reads that fetch what a scan will want of a remote row group. */
public final class RangePlanner {
  /** Fetching this much that nobody wants takes less time than another request would. */
  private static final int TOLERATED_GAP = 256 << 10;

  /** Longer stretches come faster as several requests at once. */
  private static final int LONGEST_RANGE = 8 << 20;

  private final List<Field> columns;
  private @Nullable Projection projection;

  /** Takes the columns that a {@link RowGroupReader} will be given. */
  public RangePlanner(List<Field> columns) {
    this.columns = List.copyOf(columns);
  }

  /** Returns where the pages of the columns are. */
  public List<Extent> pages(Footer footer, int rowGroup) {
    return chunks(footer, rowGroup).stream().map(Chunk::pages).toList();
  }

  /** Returns where the page indexes and the starts of the bloom filters of some columns are. */
  public List<Extent> indexes(Footer footer, int rowGroup, long fileSize) {
    List<Extent> indexes = new ArrayList<>();
    for (Chunk chunk : chunks(footer, rowGroup)) {
      indexes.add(chunk.columnIndex());
      indexes.add(chunk.offsetIndex());
      if (chunk.bloomFilterStart() > 0) {
        indexes.add(BloomFilter.firstFetch(chunk.bloomFilterStart(), fileSize));
      }
    }
    return indexes;
  }

  /** Joins neighbours and splits what is long. What lies outside the file is for its reader. */
  public static List<Extent> merge(List<Extent> wanted, long fileSize) {
    List<Extent> sorted =
        wanted.stream()
            .filter(extent -> extent.exists() && extent.isWithin(fileSize))
            .sorted(Comparator.comparingLong(Extent::start))
            .toList();
    List<Extent> ranges = new ArrayList<>();
    for (int next = 0; next < sorted.size(); ) {
      long start = sorted.get(next).start();
      long end = start;
      while (next < sorted.size() && sorted.get(next).start() <= end + TOLERATED_GAP) {
        end = Math.max(end, sorted.get(next++).end());
      }
      for (; start < end; start += LONGEST_RANGE) {
        ranges.add(new Extent(start, Math.min(LONGEST_RANGE, end - start)));
      }
    }
    return ranges;
  }

  private List<Chunk> chunks(Footer footer, int rowGroup) {
    try {
      if (projection == null || !projection.suits(footer.fileSchema(), footer.calendars())) {
        projection =
            new Projection(columns, footer.fileSchema(), footer.calendars(), new FileSource());
      }
      return projection.leaves().stream().map(leaf -> footer.chunk(rowGroup, leaf.leaf())).toList();
    } catch (FormatException | CoppiceException leftForTheReaderToReport) {
      return List.of();
    }
  }
}

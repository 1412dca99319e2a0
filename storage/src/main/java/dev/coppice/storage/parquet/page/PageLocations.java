package dev.coppice.storage.parquet.page;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.parquet.metadata.Chunk;
import dev.coppice.storage.parquet.metadata.Thrift;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** A chunk's offset index: where each data page starts, in the file and among the rows. */
public final class PageLocations {
  private final long[] offsets;
  private final long[] firstRows;

  public PageLocations(FileSource source, Chunk chunk, long rows) {
    OffsetIndex index =
        Thrift.read(new OffsetIndex(), source.fetch(chunk.offsetIndex()), "offset index");
    List<PageLocation> pages = requireNonNull(index.page_locations);
    offsets = new long[pages.size()];
    firstRows = new long[pages.size() + 1];
    firstRows[pages.size()] = rows;
    boolean isSound = !pages.isEmpty();
    for (int i = pages.size() - 1; i >= 0; i--) {
      offsets[i] = pages.get(i).offset;
      firstRows[i] = pages.get(i).first_row_index;
      long next = i + 1 < offsets.length ? offsets[i + 1] : chunk.pages().end();
      isSound &=
          offsets[i] >= chunk.pages().start()
              && offsets[i] < next
              && firstRows[i] <= firstRows[i + 1];
    }
    if (!isSound || firstRows[0] != 0) {
      throw FormatException.unreadable("its offset index is out of order");
    }
  }

  public int pages() {
    return offsets.length;
  }

  /** The page after the last starts at the number of rows. */
  public long firstRow(int page) {
    return firstRows[page];
  }

  long offset(int page) {
    return offsets[page];
  }

  public int pageOf(long row) {
    int found = Arrays.binarySearch(firstRows, 0, offsets.length, row);
    int page = found >= 0 ? found : -found - 2;
    while (page + 1 < offsets.length && firstRows[page + 1] == row) {
      page++;
    }
    return page;
  }
}

package dev.coppice.exec.scan;

import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.parquet.Footer;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnPath;
import java.util.concurrent.atomic.AtomicBoolean;

/** A row group, as a unit of work. */
record Morsel(
    int partitionIndex,
    Partition partition,
    DataFile file,
    Footer footer,
    int rowGroup,
    AtomicBoolean fileCounted) {
  Bounds bounds(ColumnPath column) {
    return footer.bounds(rowGroup, column);
  }
}

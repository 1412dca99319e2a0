package dev.coppice.storage.catalog;

import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.type.Field;
import java.util.List;

/** Tells which folders a query is likely to want, before its table's columns are known. */
@FunctionalInterface
public interface KeyHint {
  KeyHint NONE = keys -> PartitionFilter.ALL;

  /** Returns a filter on these keys. It steers the first listing, and decides no row. */
  PartitionFilter filterFor(List<Field> keys);
}

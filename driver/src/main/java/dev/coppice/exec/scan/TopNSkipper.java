package dev.coppice.exec.scan;

import dev.coppice.planner.plan.RuntimePruning.TopNFilter;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.ScanColumn;
import dev.coppice.planner.plan.SortKey;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.predicate.Ranges;
import dev.coppice.storage.predicate.Verdict;
import dev.coppice.storage.type.Boxed;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells which row groups and partitions can't beat the rows that an ORDER BY ... LIMIT already
 * holds.
 */
final class TopNSkipper {
  private final TopNFilter filter;
  private final SortKey key;
  private final PruningInputs inputs;
  private final ColumnPath path;
  private final int keyIndex;

  private TopNSkipper(TopNFilter filter, ColumnPath path, int keyIndex, PruningInputs inputs) {
    this.filter = filter;
    this.key = filter.key();
    this.path = path;
    this.keyIndex = keyIndex;
    this.inputs = inputs;
  }

  /** Returns null unless the scan is sorted on a key, or on a column that has statistics. */
  static @Nullable TopNSkipper of(Scan scan, PruningInputs inputs) {
    TopNFilter filter = scan.pruning().topN().orElse(null);
    for (ScanColumn column : scan.columns()) {
      boolean isKey = column.source() == ScanColumn.Source.KEY;
      boolean hasBounds =
          isKey || (column.source() == ScanColumn.Source.DATA && !column.field().type().isNested());
      if (filter != null && hasBounds && column.column().equals(filter.key().column())) {
        return new TopNSkipper(
            filter,
            ColumnPath.of(column.field()),
            isKey ? scan.table().keys().indexOf(column.field()) : -1,
            inputs);
      }
    }
    return null;
  }

  boolean sortsOnKey() {
    return keyIndex >= 0;
  }

  boolean ignoresTies() {
    return filter.onlyKey();
  }

  Bounds bounds(Partition partition) {
    Object value = partition.key(keyIndex);
    return value == null ? Bounds.ONLY_NULLS : new Bounds(value, value, false, true);
  }

  Bounds bounds(Morsel morsel) {
    return sortsOnKey() ? bounds(morsel.partition()) : morsel.bounds(path);
  }

  /** Orders bounds by the best row that each may hold. */
  Comparator<Bounds> bestFirst() {
    Comparator<Object> values = Boxed::compare;
    return Comparator.<Bounds>comparingInt(
            bounds ->
                key.nullsFirst() && bounds.mayHaveNulls() ? 0 : bounds.mayHaveValues() ? 1 : 2)
        .thenComparing(
            bounds -> key.descending() ? bounds.max() : bounds.min(),
            Comparator.nullsFirst(key.descending() ? values.reversed() : values));
  }

  boolean isBeaten(Bounds bounds) {
    return inputs
        .threshold(filter.topNId())
        .filter(last -> better(last.value()).test(bounds) == Verdict.NEVER)
        .isPresent();
  }

  /** Whether even the worst value of the first beats everything in the second. */
  boolean allBeat(Bounds first, Bounds second) {
    Object worst = key.descending() ? first.min() : first.max();
    return worst != null && better(worst).test(second) == Verdict.NEVER;
  }

  private Ranges better(@Nullable Object last) {
    boolean tiesCount = !filter.onlyKey();
    if (last == null) {
      Ranges values = key.nullsFirst() ? Ranges.of(List.of()) : Ranges.NOT_NULL;
      return tiesCount ? values.orNull() : values;
    }
    Ranges values =
        key.descending()
            ? Ranges.between(last, tiesCount, null, false)
            : Ranges.between(null, false, last, tiesCount);
    return key.nullsFirst() ? values.orNull() : values;
  }
}

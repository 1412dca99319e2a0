package dev.coppice.storage.catalog;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.format.FileDescription;
import dev.coppice.storage.format.FileFormat;
import dev.coppice.storage.io.StoredFile;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.source.TableSource;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Field;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Guesses at the values of columns. */
final class Estimates {
  static final ColumnEstimate UNKNOWN = new ColumnEstimate(null, null, OptionalLong.empty());

  /** With this share of different values in each row group, a column is taken to be unique. */
  private static final double NEARLY_UNIQUE = 0.9;

  private final ColumnPath column;
  private @Nullable Object min;
  private @Nullable Object max;
  private int rowGroups;
  private int rowGroupsBeyondTheRest;
  private long countedRows;
  private long distinctSum;
  private long distinctMax;

  private Estimates(Field column) {
    this.column = ColumnPath.of(column);
  }

  /** Folders give a key's figures exactly. */
  static ColumnEstimate ofKey(Collection<Object> folderValues) {
    TreeSet<Object> values = new TreeSet<>(Boxed::compare);
    values.addAll(folderValues);
    return values.isEmpty()
        ? new ColumnEstimate(null, null, OptionalLong.of(0))
        : new ColumnEstimate(values.first(), values.last(), OptionalLong.of(values.size()));
  }

  /** A log doesn't count different values, but its bounds limit how many integers there are. */
  static ColumnEstimate ofColumn(Field column, TableSource.Stated log, long files) {
    Estimates estimates = new Estimates(column);
    List<Bounds> sample = log.someBounds(estimates.column);
    sample.forEach(estimates::add);
    return new ColumnEstimate(estimates.min, estimates.max, integersWithin(sample, files));
  }

  /** Files may leave gaps between them, as keys like 20250131 and 20250201 do. */
  static OptionalLong integersWithin(List<Bounds> sample, long files) {
    double total = 0;
    for (Bounds bounds : sample) {
      if (bounds.min() instanceof Long least && bounds.max() instanceof Long greatest) {
        total += greatest.doubleValue() - least.doubleValue() + 1;
      } else if (bounds.mayHaveValues()) {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(Math.round(total * (double) files / Math.max(1, sample.size())));
  }

  static ColumnEstimate ofColumn(
      Field column, FileFormat format, List<StoredFile> sample, double tableRows) {
    Estimates estimates = new Estimates(column);
    try {
      sample.forEach(file -> estimates.add(format.describe(file)));
    } catch (CoppiceException e) {
      return UNKNOWN; // A file went bad since it was sampled. That is for its reader to report.
    }
    return new ColumnEstimate(estimates.min, estimates.max, estimates.distinct(tableRows));
  }

  private void add(FileDescription file) {
    for (int rowGroup = 0; rowGroup < file.pieces(); rowGroup++) {
      add(file.bounds(rowGroup, column));
      OptionalLong distinct = file.distinctEstimate(rowGroup, column);
      if (distinct.isPresent()) {
        countedRows += file.rows(rowGroup).orElse(file.rows() / file.pieces());
        distinctSum += distinct.getAsLong();
        distinctMax = Math.max(distinctMax, distinct.getAsLong());
      }
    }
  }

  private void add(Bounds bounds) {
    if (bounds.min() == null || bounds.max() == null) {
      return;
    }
    boolean lower = min == null || Boxed.compare(bounds.min(), min) < 0;
    boolean higher = max == null || Boxed.compare(bounds.max(), max) > 0;
    rowGroups++;
    if ((higher && Boxed.compare(bounds.min(), max) >= 0)
        || (lower && Boxed.compare(bounds.max(), min) <= 0)) {
      rowGroupsBeyondTheRest++;
    }
    min = lower ? bounds.min() : min;
    max = higher ? bounds.max() : max;
  }

  /** Row groups either share their values, or, as with dates and ids, each bring new ones. */
  private OptionalLong distinct(double tableRows) {
    if (countedRows == 0) {
      return OptionalLong.empty();
    }
    double share = (double) distinctSum / countedRows;
    boolean clustered = rowGroupsBeyondTheRest > 1 && 2 * rowGroupsBeyondTheRest > rowGroups;
    double distinct = clustered || share > NEARLY_UNIQUE ? share * tableRows : (double) distinctMax;
    if (min instanceof Long least && max instanceof Long greatest) {
      distinct = Math.min(distinct, greatest.doubleValue() - least.doubleValue() + 1);
    }
    return OptionalLong.of(Math.max(distinctMax, Math.round(distinct)));
  }
}

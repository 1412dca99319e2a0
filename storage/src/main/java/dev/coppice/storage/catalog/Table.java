package dev.coppice.storage.catalog;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.format.FileDescription;
import dev.coppice.storage.format.FileFormat;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.partition.PartitionKey;
import dev.coppice.storage.source.AsOf;
import dev.coppice.storage.source.Derivation;
import dev.coppice.storage.source.Snapshot;
import dev.coppice.storage.type.Field;
import java.util.List;
import java.util.stream.Stream;

/** A table with the columns that it had when it was looked up. */
public interface Table {
  /** The most files whose footers are all read in search of a column. */
  int MOST_FILES_SEARCHED = 2_000;

  TableName name();

  /** Returns the columns that come from the files. */
  List<Field> dataColumns();

  /** Returns the partition keys: the columns that have one value in each partition. */
  List<Field> keys();

  /** Returns the same keys, with the texts of their values and how they got their types. */
  default List<PartitionKey> typedKeys() {
    return List.of();
  }

  /** Returns the keys that come from columns, in the order of the keys. */
  List<Derivation> derivations();

  /** Returns the keys that are columns to SQL, which is all but the hidden derived ones. */
  default List<Field> visibleKeys() {
    return keys().stream()
        .filter(
            key ->
                derivations().stream()
                    .noneMatch(
                        derived -> derived.hidden() && derived.key().equalsIgnoreCase(key.name())))
        .toList();
  }

  /**
   * Returns all that SQL sees, in order: the files' columns and then the keys, or as a log has it.
   */
  default List<Field> columns() {
    return Stream.concat(dataColumns().stream(), visibleKeys().stream()).toList();
  }

  /** Whether a log states its columns and files, so that they can't be read as plain Parquet. */
  default boolean isLogged() {
    return false;
  }

  /** Returns the snapshot that was asked for. */
  AsOf asOf();

  /** Returns this table at the other's snapshot, if they are one logged table under two names. */
  default Table agreeingWith(Table other, Cancellation cancellation) {
    return this;
  }

  /** Whether a plan that was made for the other suits this one. */
  boolean hasColumnsOf(Table other);

  /** Whether its columns come from only some of its files. */
  boolean mayHaveRareColumns();

  /** Returns the table with the columns of all its files, unless there are too many to read. */
  Table withRareColumns(Cancellation cancellation);

  /** Returns what reads the files. */
  FileFormat format();

  /** Returns the files as last seen: good for estimates and totals, never for rows. */
  Snapshot snapshot();

  /** Returns what the user should hear of, such as files that were passed over. */
  List<String> warnings();

  /**
   * Finds the partitions that the filter admits, with every change made before the query began.
   *
   * @param began when it did, by {@link System#nanoTime}
   * @throws TableChangedException if what it finds changes the table's columns or their types
   */
  Selection select(PartitionFilter filter, long began, Cancellation cancellation);

  /** Returns how many footers were fetched to learn its columns since this was last called. */
  long takeFootersRead();

  /** Guesses the number of rows, from the footers that the schema came from. */
  double estimatedRows();

  /**
   * Describes a key from its partitions, or a data column from the footers that the schema came
   * from.
   */
  ColumnEstimate estimate(String column);

  /** Fails if the log shows that one of these columns can be read from no file. */
  void checkReadable(List<Field> columns);

  /**
   * Fails if these columns can't be read from a file: if the table's files clash on one's type, or
   * if this file needs a wider type than the sample gave.
   */
  void checkFits(DataFile file, FileDescription description, List<Field> columns);

  /** The partitions that a filter admitted, the table as it was found, and the requests it took. */
  record Selection(List<Partition> partitions, Snapshot snapshot, long listRequests) {
    public Selection(List<Partition> partitions, Snapshot snapshot) {
      this(partitions, snapshot, 0);
    }
  }
}

package dev.coppice.storage.source;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.format.FileFormat;
import dev.coppice.storage.io.PlainPath;
import dev.coppice.storage.io.StoredFile;
import dev.coppice.storage.partition.KeyTexts;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.partition.PartitionKey;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.StructType;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's files, as its source saw them at one time. It never changes, so all connections share
 * it. The catalog types its keys, makes its estimates, caches it and notices when its columns move.
 */
public interface TableSource {
  FileFormat format();

  /** Returns the columns, partition keys included, or null to merge those of the files. */
  default @Nullable StructType schema() {
    return null;
  }

  /** Returns the partition keys in order, each with the texts of its values. */
  List<KeyTexts> keys();

  /** Returns the keys that the table's own metadata derives from its columns. */
  default List<Derivation> derivations() {
    return List.of();
  }

  /** Returns every known data file, partition by partition. */
  List<StoredFile> files();

  /** Gives the files with their key values, now that the keys have types. */
  Snapshot snapshot(List<PartitionKey> keys);

  /** Returns a key's values in all the partitions that it has heard of, for estimates. */
  default Collection<Object> valuesOf(PartitionKey key) {
    return key.values();
  }

  /** Whether it knows every partition. */
  default boolean isComplete() {
    return true;
  }

  /** Returns about how much heap it takes. */
  long retainedBytes();

  /** Looks again. Returns this very object if nothing changed, and null if the table is gone. */
  @Nullable TableSource recheck(Reach reach, Cancellation cancellation);

  /** How far a recheck has to go. For a source with a log, one look at the log does for all. */
  enum Reach {
    /** Before each query: the top of the table, and all of any new branch. */
    TOP,
    /** The same where the keys are declared, so that new branches can wait for a scan. */
    TOP_ALONE,
    /** Whatever has been looked at before. */
    SEEN,
    EVERYTHING
  }

  /** A source whose log states what would otherwise be learned from names and footers. */
  interface Stated extends TableSource {
    /** Returns the keys with their types. Their values have no texts. */
    List<Field> keyFields();

    /** Fails if one of these columns can be read from no file. */
    void checkReadable(List<Field> columns);

    /** Fails if the log leads any of these partitions to a file that may not be read. */
    void checkAllowed(List<Partition> partitions);

    /** Returns a file that may be read on each file system that holds any outside its folder. */
    Collection<PlainPath> distantFiles();

    /** Returns about how many rows are live. */
    double rows();

    /** Returns a column's bounds in each of some files, for estimates. */
    List<Bounds> someBounds(ColumnPath column);
  }

  /** A source with no log. It can't tell what changed, so each scan looks again at its own part. */
  interface Walkable extends TableSource {
    /**
     * Rechecks the partitions that the filter admits. Returns null if the table is gone.
     *
     * @param lazily whether new branches that the filter excludes can wait
     * @param began the query's {@link System#nanoTime}: any look since then is as good as a new one
     */
    @Nullable Walked walk(
        List<PartitionKey> keys,
        PartitionFilter filter,
        boolean lazily,
        long began,
        Cancellation cancellation);
  }

  /** The source with the changes that a walk found, what it admitted, and its list requests. */
  record Walked(TableSource source, List<Partition> partitions, long listRequests) {}
}

package dev.coppice.storage.partition;

import java.util.List;

/** A table's folders and files as last seen. It never changes, and asking it reads nothing. */
public interface Listing {
  /** Whether every folder has been listed. If not, the three totals are only guesses. */
  boolean isComplete();

  /** Whether each listing and each read is a request to another machine. */
  boolean isRemote();

  long partitionCount();

  long fileCount();

  long bytes();

  /** Returns the partitions that the filter admits at every level, in the order of their keys. */
  List<Partition> partitions(PartitionFilter filter);

  /** Returns what the user should hear of, such as files passed over for their suffix. */
  List<String> warnings();
}

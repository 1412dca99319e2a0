package dev.coppice.exec.scan;

import dev.coppice.storage.catalog.TableName;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one scan has pruned and read so far: a row of {@code system.pruning_stats}.
 *
 * @param keys the names of the table's keys
 * @param filesRead null, like the four counts after it, when another engine does the reading
 * @param decisions lists what became of each partition, in key order; it keeps the table's listing
 *     alive
 */
public record ScanReport(
    int scanId,
    TableName table,
    List<String> keys,
    long partitionsTotal,
    long partitionsPrunedStatic,
    long partitionsPrunedDynamic,
    long partitionsRead,
    long filesTotal,
    @Nullable Long filesRead,
    @Nullable Long rowGroupsRead,
    @Nullable Long rowGroupsSkipped,
    @Nullable Long rowsRead,
    @Nullable Long bytesRead,
    long bytesTotal,
    @Nullable String staticFilter,
    @Nullable String dynamicFilter,
    @Nullable String dynamicSource,
    @Nullable String note,
    List<String> warnings,
    Supplier<List<PartitionDecision>> decisions) {
  /** What became of a partition. */
  public enum Decision {
    READ,
    STATIC,
    DYNAMIC,
    STATISTICS
  }

  /** A row of {@code system.pruning_decisions}. */
  public record PartitionDecision(String partition, Decision decision) {}
}

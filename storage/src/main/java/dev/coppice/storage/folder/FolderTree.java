package dev.coppice.storage.folder;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.format.FileFormat;
import dev.coppice.storage.io.StoredFile;
import dev.coppice.storage.parquet.ParquetFormat;
import dev.coppice.storage.partition.KeyTexts;
import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.partition.PartitionKey;
import dev.coppice.storage.source.Snapshot;
import dev.coppice.storage.source.TableSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's folders and files as they were listed. */
final class FolderTree implements TableSource.Walkable {
  private static final int MOST_WARNINGS = 20;

  private final FolderNode root;
  private final FolderRules rules;

  FolderTree(FolderNode root, FolderRules rules) {
    this.root = root;
    this.rules = rules;
  }

  @Override
  public FileFormat format() {
    return ParquetFormat.INSTANCE;
  }

  @Override
  public @Nullable FolderTree recheck(Reach reach, Cancellation cancellation) {
    boolean lazily = reach == Reach.TOP_ALONE || reach == Reach.SEEN;
    FolderScanner scanner = scanner(lazily, System.nanoTime(), cancellation);
    return reach == Reach.TOP || reach == Reach.TOP_ALONE
        ? with(scanner.recheck(root, 0, false))
        : with(new Walk(List.of(), PartitionFilter.ALL, scanner).descend(root, !lazily));
  }

  @Override
  public @Nullable Walked walk(
      List<PartitionKey> keys,
      PartitionFilter filter,
      boolean lazily,
      long began,
      Cancellation cancellation) {
    FolderScanner scanner = scanner(lazily, began, cancellation);
    Walk walk = new Walk(keys, filter, scanner);
    FolderTree now = with(walk.descend(root, true));
    return now == null ? null : new Walked(now, walk.partitions(), scanner.listings());
  }

  @Override
  public boolean isComplete() {
    return root.isComplete();
  }

  @Override
  public Collection<Object> valuesOf(PartitionKey key) {
    if (root.isComplete()) {
      return key.values();
    }
    List<Object> values = new ArrayList<>();
    root.forEach(
        node -> {
          String text = node != root && key.isCalled(node.key().name()) ? node.key().text() : null;
          if (text != null && key.valueOf(text) != null) {
            values.add(key.valueOf(text));
          }
        });
    return values;
  }

  /** Returns the keys in the first partition's order. Fails if another has different ones. */
  @Override
  public List<KeyTexts> keys() {
    return KeyCensus.of(root);
  }

  @Override
  public List<StoredFile> files() {
    List<StoredFile> files = new ArrayList<>(root.fileCount());
    root.forEach(node -> files.addAll(node.contents().files()));
    return files;
  }

  @Override
  public long retainedBytes() {
    return 1_000 + 220L * root.fileCount() + 350L * root.partitionCount();
  }

  @Override
  public Snapshot snapshot(List<PartitionKey> keys) {
    List<String> warnings = new ArrayList<>();
    root.forEach(node -> warnings.addAll(node.contents().warnings()));
    if (warnings.size() > MOST_WARNINGS) {
      int more = warnings.size() - MOST_WARNINGS;
      warnings.subList(MOST_WARNINGS, warnings.size()).clear();
      warnings.add("Skipped " + more + " more such files");
    }

    return new Snapshot(
        root.isComplete(),
        root.contents().entry().requests().areRemote(),
        root.extrapolate(root.partitionCount()),
        root.extrapolate(root.fileCount()),
        root.extrapolate(root.bytes()),
        List.copyOf(warnings),
        filter -> {
          Walk walk = new Walk(keys, filter, null);
          walk.descend(root, true);
          return walk.partitions();
        });
  }

  private FolderScanner scanner(boolean lazily, long began, Cancellation cancellation) {
    return new FolderScanner(root.contents().entry(), rules, lazily, began, cancellation);
  }

  private @Nullable FolderTree with(@Nullable FolderNode now) {
    return now == root ? this : now == null ? null : new FolderTree(now, rules);
  }
}

package dev.coppice.storage.partition;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.io.Entry;
import dev.coppice.storage.io.StoredFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's folders and files as they were listed. It never changes, so queries share it freely. A
 * recheck returns the same tree if it found nothing new, and null if the table is gone.
 */
public final class PartitionTree {
  private static final int MOST_WARNINGS = 20;

  private final Node root;

  /** What a walk admitted, and the tree with the changes that it found. */
  public record Walked(PartitionTree tree, List<Partition> partitions) {}

  private PartitionTree(Node root) {
    this.root = root;
  }

  /** Lists everything under a table's folder, or takes a lone file as the table. */
  public static @Nullable PartitionTree list(Entry table, Cancellation cancellation) {
    Node root = new FolderScanner(cancellation).scan(table.recheck());
    return root == null ? null : new PartitionTree(root);
  }

  /** Notices names that came to the table's own folder or left it, and nothing deeper. */
  public @Nullable PartitionTree recheckTop(Cancellation cancellation) {
    return with(new FolderScanner(cancellation).recheck(root, 0, false));
  }

  public @Nullable PartitionTree recheckAll(Cancellation cancellation) {
    return with(
        new Walk(List.of(), PartitionFilter.ALL, new FolderScanner(cancellation)).descend(root));
  }

  /** Rechecks the folders that the filter admits, and their files. */
  public @Nullable Walked recheck(
      List<KeyColumn> keys, PartitionFilter filter, Cancellation cancellation) {
    Walk walk = new Walk(keys, filter, new FolderScanner(cancellation));
    PartitionTree now = with(walk.descend(root));
    return now == null ? null : new Walked(now, walk.partitions());
  }

  /** Returns the keys in the first partition's order. Fails if another has different ones. */
  public List<KeyTexts> keys() {
    return KeyCensus.of(root);
  }

  /** Returns every data file, partition by partition. */
  public List<StoredFile> files() {
    List<StoredFile> files = new ArrayList<>(root.fileCount());
    collectFiles(root, files);
    return files;
  }

  /** Returns about how much heap the tree takes. */
  public long retainedBytes() {
    return 1_000 + 220L * root.fileCount() + 350L * root.partitionCount();
  }

  /** Reads the tree with these key types, and adds its own warnings to those given. */
  public Listing listing(List<KeyColumn> keys, List<String> otherWarnings) {
    List<String> warnings = new ArrayList<>();
    collectWarnings(root, warnings);
    if (root.skippedCount() > warnings.size()) {
      warnings.add("Skipped " + (root.skippedCount() - warnings.size()) + " more such files");
    }
    warnings.addAll(otherWarnings);
    return new TypedListing(root, keys, List.copyOf(warnings));
  }

  private @Nullable PartitionTree with(@Nullable Node now) {
    if (now == root) {
      return this;
    }
    return now == null ? null : new PartitionTree(now);
  }

  private static void collectFiles(Node node, List<StoredFile> files) {
    files.addAll(node.contents().files());
    node.children().forEach(child -> collectFiles(child, files));
  }

  private static void collectWarnings(Node node, List<String> warnings) {
    if (node.skippedCount() == 0) {
      return;
    }
    for (String location : node.contents().skipped()) {
      if (warnings.size() < MOST_WARNINGS) {
        warnings.add("Skipped " + location + ": its suffix says that it is not Parquet");
      }
    }
    node.children().forEach(child -> collectWarnings(child, warnings));
  }

  private record TypedListing(Node root, List<KeyColumn> keys, List<String> warnings)
      implements Listing {
    @Override
    public long partitionCount() {
      return root.partitionCount();
    }

    @Override
    public long fileCount() {
      return root.fileCount();
    }

    @Override
    public long bytes() {
      return root.bytes();
    }

    @Override
    public List<Partition> partitions(PartitionFilter filter) {
      Walk walk = new Walk(keys, filter, null);
      walk.descend(root);
      return walk.partitions();
    }
  }
}

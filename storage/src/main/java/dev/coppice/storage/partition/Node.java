package dev.coppice.storage.partition;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.io.Entry;
import dev.coppice.storage.io.StoredFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's own folder or a {@code key=value} folder, together with the plain folders under it. It
 * never changes: a newer tree shares the nodes that are still right.
 */
final class Node {
  private final String path;
  private final @Nullable FolderKey key;
  private final Contents contents;
  private final List<Node> children;
  private final int partitionCount;
  private final int fileCount;
  private final int skippedCount;
  private final long bytes;

  /**
   * What a node holds besides other nodes.
   *
   * @param watched the plain folders and the empty files: rows can arrive in them unseen from above
   * @param skipped the locations of files passed over for their suffix
   */
  record Contents(Entry entry, List<StoredFile> files, List<Entry> watched, List<String> skipped) {
    long bytes() {
      long bytes = 0;
      for (int i = 0; i < files.size(); i++) {
        bytes += files.get(i).size();
      }
      return bytes;
    }
  }

  Node(String path, @Nullable FolderKey key, Contents contents, List<Node> children) {
    this.path = path;
    this.key = key;
    this.contents = contents;
    this.children = List.copyOf(children);
    int partitions = contents.files().isEmpty() ? 0 : 1;
    int files = contents.files().size();
    int skipped = contents.skipped().size();
    long size = contents.bytes();
    for (Node child : children) {
      partitions += child.partitionCount;
      files += child.fileCount;
      skipped += child.skippedCount;
      size += child.bytes;
    }
    this.partitionCount = partitions;
    this.fileCount = files;
    this.skippedCount = skipped;
    this.bytes = size;
  }

  /** Returns the path from the parent node: one name, unless plain folders lie between. */
  String path() {
    return path;
  }

  /** Returns the key, which every node but the root has. */
  FolderKey key() {
    return requireNonNull(key);
  }

  Contents contents() {
    return contents;
  }

  List<Node> children() {
    return children;
  }

  Node with(Contents newContents, List<Node> newChildren) {
    return contents.equals(newContents) && children.equals(newChildren)
        ? this
        : new Node(path, key, newContents, newChildren);
  }

  int partitionCount() {
    return partitionCount;
  }

  int fileCount() {
    return fileCount;
  }

  int skippedCount() {
    return skippedCount;
  }

  long bytes() {
    return bytes;
  }
}

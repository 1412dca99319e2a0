package dev.coppice.storage.folder;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.io.Entry;
import dev.coppice.storage.io.StoredFile;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A table's own folder or a {@code key=value} folder, together with the plain folders under it.
 * What it holds never changes: a newer tree shares the nodes that are still right.
 */
final class FolderNode {
  private static final long NEVER = Long.MIN_VALUE;

  private final String path;
  private final @Nullable FolderKey key;
  private final Contents contents;
  private final List<FolderNode> children;
  private final int partitionCount;
  private final int fileCount;

  private final long bytes;
  private final boolean complete;
  private final double likelyPartitions;

  /** When the latest look began that found its folder and files as they are here. */
  private volatile long checkedAt = NEVER;

  /**
   * What a node holds besides other nodes.
   *
   * @param watched the plain folders and the empty files: rows can arrive in them unseen from above
   * @param warnings about the files that were passed over
   * @param listed false for a folder of which only the name is known
   */
  record Contents(
      Entry entry,
      List<StoredFile> files,
      List<Entry> watched,
      List<String> warnings,
      boolean listed) {

    long bytes() {
      return files.stream().mapToLong(StoredFile::size).sum();
    }
  }

  FolderNode(String path, @Nullable FolderKey key, Contents contents, List<FolderNode> children) {
    this.path = path;
    this.key = key;
    this.contents = contents;
    this.children = List.copyOf(children);
    int own = contents.files().isEmpty() ? 0 : 1;
    this.partitionCount = own + (int) sum(FolderNode::partitionCount);
    this.fileCount = contents.files().size() + (int) sum(FolderNode::fileCount);
    this.bytes = contents.bytes() + (long) sum(FolderNode::bytes);
    this.complete = contents.listed() && sum(child -> child.complete ? 0 : 1) == 0;
    double listed = Math.max(1, sum(child -> child.contents.listed() ? 1 : 0));
    this.likelyPartitions = own + sum(child -> child.likelyPartitions) * children.size() / listed;
  }

  static FolderNode unlisted(String path, @Nullable FolderKey key, Entry entry) {
    return new FolderNode(
        path, key, new Contents(entry, List.of(), List.of(), List.of(), false), List.of());
  }

  private double sum(ToDoubleFunction<FolderNode> figure) {
    return children.isEmpty() ? 0 : children.stream().mapToDouble(figure).sum();
  }

  /** Returns the path from the parent node: one name, unless plain folders lie between. */
  String path() {
    return path;
  }

  /** Returns the key, which every node but the root has. */
  FolderKey key() {
    return requireNonNull(key);
  }

  int namedLevels() {
    return key == null ? 0 : key.namedLevels();
  }

  Contents contents() {
    return contents;
  }

  List<FolderNode> children() {
    return children;
  }

  FolderNode with(Contents newContents, List<FolderNode> newChildren) {
    return contents.equals(newContents) && children.equals(newChildren)
        ? this
        : new FolderNode(path, key, newContents, newChildren);
  }

  /** Takes the {@link System#nanoTime} from before the look. */
  void noteCheck(long time) {
    checkedAt = time;
  }

  boolean wasCheckedAfter(long time) {
    long last = checkedAt;
    return last != NEVER && last - time > 0;
  }

  /** Visits this node and all below it, parents first. */
  void forEach(Consumer<FolderNode> visitor) {
    visitor.accept(this);
    children.forEach(child -> child.forEach(visitor));
  }

  /** Whether every folder from here down has been listed. */
  boolean isComplete() {
    return complete;
  }

  /** Guesses a total, taking each unlisted folder to be like its listed neighbours. */
  long extrapolate(long listedTotal) {
    return complete || partitionCount == 0
        ? listedTotal
        : Math.round(listedTotal * (likelyPartitions / partitionCount));
  }

  int partitionCount() {
    return partitionCount;
  }

  int fileCount() {
    return fileCount;
  }

  long bytes() {
    return bytes;
  }
}

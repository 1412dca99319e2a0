package dev.coppice.storage.partition;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.io.BrokenEntry;
import dev.coppice.storage.io.Entry;
import dev.coppice.storage.io.Folder;
import dev.coppice.storage.io.StoredFile;
import dev.coppice.storage.partition.Node.Contents;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns folders into nodes, and brings nodes up to date. It serves one walk. */
final class FolderScanner {
  /** A walk keeps the keys that it knows as the bits of a long. */
  private static final int DEEPEST = 60;

  private final Cancellation cancellation;

  /** Names such as {@code hour=7} recur all over a tree, which keeps one key for each. */
  private final Map<String, FolderKey> keys = new HashMap<>();

  FolderScanner(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  /** Lists a whole table. Returns null if it is gone. */
  @Nullable Node scan(@Nullable Entry table) {
    return scan(table, "", null, 0);
  }

  /**
   * Brings one node up to date. Children that it already had stay as they were, and new ones are
   * listed in full. Returns the same node if nothing changed, and null if it is gone.
   *
   * @param filesToo whether to look at each file, which may have been overwritten in place
   */
  @Nullable Node recheck(Node node, int depth, boolean filesToo) {
    cancellation.check();
    Contents known = node.contents();
    Entry now = known.entry().recheck();
    if (now == known.entry()
        && unchanged(known.watched())
        && (!filesToo || unchanged(known.files()))) {
      return node;
    }
    Gathering found = new Gathering(node.children(), depth);
    return now != null && found.gather(now) ? node.with(found.contents(now), found.children) : null;
  }

  private @Nullable Node scan(
      @Nullable Entry entry, String path, @Nullable FolderKey key, int depth) {
    Gathering found = new Gathering(List.of(), depth);
    return entry != null && found.gather(entry)
        ? new Node(path, key, found.contents(entry), found.children)
        : null;
  }

  private boolean unchanged(List<? extends Entry> entries) {
    for (int i = 0; i < entries.size(); i++) {
      cancellation.check();
      Entry entry = entries.get(i);
      if (entry.recheck() != entry) {
        return false;
      }
    }
    return true;
  }

  private boolean matters(String name) {
    cancellation.check();
    return !FileNames.isHidden(name) || FileNames.isFormatMarker(name);
  }

  /** Collects what one node holds. */
  private final class Gathering {
    private final Map<String, Node> known = new HashMap<>();
    private final int depth;
    private final List<StoredFile> files = new ArrayList<>();
    private final List<Entry> watched = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();
    private final List<Node> children = new ArrayList<>();

    Gathering(List<Node> knownChildren, int depth) {
      knownChildren.forEach(child -> known.put(child.path(), child));
      this.depth = depth;
    }

    Contents contents(Entry entry) {
      return new Contents(entry, List.copyOf(files), List.copyOf(watched), List.copyOf(skipped));
    }

    /** Returns false if the entry has vanished. */
    boolean gather(Entry entry) {
      if (entry instanceof BrokenEntry broken) {
        throw broken.error();
      }
      if (entry instanceof StoredFile file) {
        addData(file);
        return depth == 0;
      }
      boolean exists = gather((Folder) entry, "", depth);
      children.sort(Comparator.comparing(Node::key, FolderKey.ORDER));
      return exists;
    }

    private boolean gather(Folder folder, String prefix, int level) {
      if (level > DEEPEST) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "%s is more than %d folders below its table", folder.location(), DEEPEST);
      }
      List<Entry> entries = folder.list(FolderScanner.this::matters);
      if (entries == null) {
        return false;
      }
      for (Entry entry : entries) {
        FileNames.refuseTableFormats(folder, entry);
        if (entry instanceof Folder child) {
          addFolder(child, prefix.isEmpty() ? child.name() : prefix + child.name(), level + 1);
        } else if (FileNames.isSomethingElse(entry.name())) {
          skip(entry);
        } else if (entry instanceof StoredFile file) {
          addData(file);
        } else {
          throw ((BrokenEntry) entry).error();
        }
      }
      return true;
    }

    private void addFolder(Folder folder, String path, int level) {
      if (!FileNames.namesKey(folder.name())) {
        watched.add(folder);
        gather(folder, path + "/", level);
        return;
      }
      Node child = known.get(path);
      if (child == null) {
        child = scan(folder, path, keys.computeIfAbsent(folder.name(), FolderKey::of), level);
      }
      if (child != null) {
        children.add(child);
      }
    }

    private void addData(StoredFile file) {
      if (file.size() > 0) {
        files.add(file);
      } else {
        watched.add(file);
      }
    }

    private void skip(Entry entry) {
      if (!(entry instanceof StoredFile file && file.size() == 0)) {
        skipped.add(entry.location());
      }
    }
  }
}

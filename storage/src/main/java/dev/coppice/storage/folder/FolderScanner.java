package dev.coppice.storage.folder;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.folder.FolderNode.Contents;
import dev.coppice.storage.io.BrokenEntry;
import dev.coppice.storage.io.Entry;
import dev.coppice.storage.io.Folder;
import dev.coppice.storage.io.Requests;
import dev.coppice.storage.io.StoredFile;
import dev.coppice.storage.source.Markers;
import dev.coppice.storage.source.SourceProvider;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns folders into nodes, and brings nodes up to date. It serves one walk. */
final class FolderScanner {
  /** A walk keeps the keys that it knows as the bits of a long. */
  private static final int DEEPEST = 60;

  private final Requests requests;
  private final Markers markers;
  private final List<String> levelNames;
  private final boolean defersNewFolders;
  private final long began;
  private final Cancellation cancellation;
  private final AtomicLong listings = new AtomicLong();

  /** Names such as {@code hour=7} recur all over a tree, which keeps one key for each. */
  private final Map<Map.Entry<String, Integer>, FolderKey> keys = new ConcurrentHashMap<>();

  /**
   * A new {@code key=value} folder is listed in full, or if deferred, when a walk enters it.
   *
   * @param began it must find every change made before this {@link System#nanoTime}
   */
  FolderScanner(
      Entry table,
      FolderRules rules,
      boolean defersNewFolders,
      long began,
      Cancellation cancellation) {
    this.requests = table.requests();
    this.markers = rules.others();
    this.levelNames = rules.levelNames();
    this.defersNewFolders = defersNewFolders;
    this.began = began;
    this.cancellation = cancellation;
  }

  /** Returns how many folders it has listed. */
  long listings() {
    return listings.get();
  }

  /** Rechecks the folders of one level, and their files. Remote ones are listed side by side. */
  void recheckEach(
      List<Branch> level, int depth, BiConsumer<Branch, @Nullable FolderNode> receiver) {
    requests.<Branch, @Nullable FolderNode>forEach(
        level, branch -> recheckOnce(branch.node(), depth), receiver, cancellation);
  }

  /** A query may scan one table many times, and one look serves them all. */
  private @Nullable FolderNode recheckOnce(FolderNode node, int depth) {
    if (node.wasCheckedAfter(began)) {
      return node;
    }
    long time = System.nanoTime();
    FolderNode now = recheck(node, depth, true);
    if (now != null) {
      now.noteCheck(time);
    }
    return now;
  }

  /** Lists a whole table. Returns null if it is gone. */
  @Nullable FolderNode scan(@Nullable Entry table) {
    return table == null ? null : fill(FolderNode.unlisted("", null, table), table, 0);
  }

  /**
   * Brings one node up to date. Children that it already had stay as they were. Returns the same
   * node if nothing changed, and null if it is gone.
   *
   * @param filesToo whether to look at each file, which may have been overwritten in place
   */
  @Nullable FolderNode recheck(FolderNode node, int depth, boolean filesToo) {
    cancellation.check();
    Contents known = node.contents();
    Entry now = known.entry().recheck();
    if (now == known.entry()
        && known.listed()
        && unchanged(known.watched())
        && (!filesToo || unchanged(known.files()))) {
      return node;
    }
    return now == null ? null : fill(node, now, depth);
  }

  private @Nullable FolderNode fill(FolderNode node, Entry now, int depth) {
    Gathering found = new Gathering(node, depth);
    Entry gathered = found.gather(now);
    return gathered == null ? null : node.with(found.contents(gathered), found.children);
  }

  private boolean unchanged(List<? extends Entry> entries) {
    for (Entry entry : entries) {
      cancellation.check();
      if (entry.recheck() != entry) {
        return false;
      }
    }
    return true;
  }

  /**
   * A folder's live entries, and what to recheck for changes: it, or else its log's picture of it.
   */
  private record Listed(Folder folder, List<Entry> entries) {}

  private @Nullable Listed list(Folder folder) {
    listings.addAndGet(folder.isLive() ? 1 : 0);
    return requests.<@Nullable Listed>call(() -> listLive(folder), cancellation);
  }

  private @Nullable Listed listLive(Folder folder) {
    List<Entry> entries = folder.list(this::matters);
    if (entries == null) {
      return null;
    }
    SourceProvider other = markers.providerOf(entries);
    Folder pictured = other == null ? null : other.asPlainFolder(folder, List.of(), cancellation);
    return pictured == null
        ? new Listed(folder, HiveTransactions.live(entries))
        : listLive(pictured);
  }

  private boolean matters(String name) {
    cancellation.check();
    return !FileNames.isHidden(name) || markers.mayMark(name);
  }

  /** Whether rechecking an earlier entry of the same path will show what this folder holds. */
  private static boolean follows(Entry earlier, Folder folder) {
    return earlier == folder || (folder.isLive() && earlier instanceof Folder was && was.isLive());
  }

  /** Collects what one node holds. */
  private final class Gathering {
    private final Map<String, FolderNode> known = new HashMap<>();
    private final int depth;
    private final int namedLevels;
    private final List<StoredFile> files = new ArrayList<>();
    private final List<Entry> watched = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();
    private final List<FolderNode> children = new ArrayList<>();
    private final List<FolderNode> newFolders = new ArrayList<>();

    Gathering(FolderNode node, int depth) {
      this.namedLevels = node.namedLevels();
      node.children().forEach(child -> known.put(child.path(), child));
      this.depth = depth;
    }

    Contents contents(Entry entry) {
      return new Contents(
          entry, List.copyOf(files), List.copyOf(watched), List.copyOf(skipped), true);
    }

    /** Returns what to recheck for changes, or null if the entry has vanished. */
    @Nullable Entry gather(Entry entry) {
      if (entry instanceof BrokenEntry broken) {
        throw broken.error();
      }
      if (entry instanceof StoredFile file) {
        if (file.size() > 0) {
          files.add(file);
        }
        return depth == 0 ? file : null;
      }
      Listed listed = list((Folder) entry);
      if (listed == null) {
        return null;
      }
      gather(listed, "", depth);
      requests.<FolderNode, @Nullable FolderNode>forEach(
          newFolders,
          found ->
              fill(found, found.contents().entry(), depth + found.path().split("/", -1).length),
          (found, child) -> Optional.ofNullable(child).ifPresent(children::add),
          cancellation);
      children.sort(
          Comparator.comparing(FolderNode::key, FolderKey.ORDER).thenComparing(FolderNode::path));
      if (depth == 0) {
        skipStrays(listed.entries());
      }
      return listed.folder();
    }

    /** Where there is nothing else, they stay, so that the table fails and does not seem empty. */
    private void skipStrays(List<Entry> inTablesFolder) {
      Set<Entry> strays =
          StrayFiles.among(
              files.stream().filter(Set.copyOf(inTablesFolder)::contains).toList(), cancellation);
      if (strays.size() < files.size() || !children.isEmpty()) {
        for (StoredFile stray : files.stream().filter(strays::contains).toList()) {
          watched.add(stray);
          skipped.add("Skipped " + stray.location() + ": it is not a Parquet file");
        }
        files.removeAll(strays);
      }
    }

    private void gather(Listed listed, String prefix, int level) {
      List<Entry> entries = listed.entries();
      int filesBefore = files.size();
      if (level > DEEPEST) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "%s is more than %d folders below its table", listed.folder().location(), DEEPEST);
      }
      Map<Entry, @Nullable Listed> plainFolders = new HashMap<>();
      requests.<Entry, @Nullable Listed>forEach(
          entries.stream().filter(entry -> entry instanceof Folder child && !isKey(child)).toList(),
          plain -> list((Folder) plain),
          plainFolders::put,
          cancellation);
      for (Entry entry : entries) {

        if (entry instanceof Folder child) {
          if (isKey(child)) {
            addKeyFolder(child, prefix);
          } else {
            Listed plain = plainFolders.get(child);
            watched.add(plain == null ? child : plain.folder());
            if (plain != null) {
              gather(plain, prefix + child.name() + "/", level + 1);
            }
          }
        } else if (entry instanceof StoredFile file && file.size() == 0) {
          watched.add(file);
        } else if (FileNames.isSomethingElse(entry.name())) {
          skipped.add("Skipped " + entry.location() + ": its suffix says that it is not Parquet");
        } else if (entry instanceof StoredFile file) {
          files.add(file);
        } else {
          throw ((BrokenEntry) entry).error();
        }
      }
      if (files.size() == filesBefore) {
        entries.forEach(FileNames::refuseListOfLinks);
      }
    }

    private boolean isKey(Folder folder) {
      return FileNames.namesKey(folder.name())
          || (namedLevels < levelNames.size() && !HiveTransactions.isOne(folder));
    }

    private void addKeyFolder(Folder folder, String prefix) {
      boolean isPlain = !FileNames.namesKey(folder.name());
      String name = isPlain ? levelNames.get(namedLevels) + "=" + folder.name() : folder.name();
      String path = prefix.isEmpty() ? name : prefix + name;
      FolderNode child = known.get(path);
      if (child != null && follows(child.contents().entry(), folder)) {
        children.add(child);
      } else {
        FolderKey key =
            keys.computeIfAbsent(
                Map.entry(name, namedLevels + (isPlain ? 1 : 0)),
                named -> FolderKey.of(named.getKey(), named.getValue()));
        (defersNewFolders ? children : newFolders).add(FolderNode.unlisted(path, key, folder));
      }
    }
  }
}

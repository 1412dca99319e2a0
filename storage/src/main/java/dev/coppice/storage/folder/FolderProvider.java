package dev.coppice.storage.folder;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.io.Entry;
import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.partition.PartitionKey;
import dev.coppice.storage.source.Markers;
import dev.coppice.storage.source.SourceOptions;
import dev.coppice.storage.source.SourceProvider;
import dev.coppice.storage.source.TableSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens a folder of Parquet files, or one such file.
 *
 * @param others the kinds of table that a folder inside it may be marked as
 */
public record FolderProvider(Markers others) implements SourceProvider {
  /** The setting that names levels of plain folders, such as {@code year/month/day}. */
  public static final String FOLDER_KEYS = "folder_keys";

  @Override
  public List<String> suffixes() {
    return List.of(FileNames.PARQUET);
  }

  @Override
  public @Nullable TableSource open(Entry table, SourceOptions options, Cancellation cancellation) {
    List<PartitionKey> declaredKeys = options.declaredKeys();
    String levels = options.settings().get(FOLDER_KEYS);
    FolderRules rules =
        new FolderRules(others, levels == null ? List.of() : List.of(levels.split(" */ *", -1)));
    FolderScanner scanner =
        new FolderScanner(table, rules, !declaredKeys.isEmpty(), System.nanoTime(), cancellation);
    FolderNode root = scanner.scan(table.recheck());
    if (root != null && !root.isComplete()) {
      // One partition shows whether the declared keys are all of them, and gives a first schema.
      root = new Walk(declaredKeys, PartitionFilter.ALL, scanner).findData(root);
    }
    return root == null ? null : new FolderTree(root, rules);
  }
}

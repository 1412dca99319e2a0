package dev.coppice.storage.partition;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.io.Entry;
import dev.coppice.storage.io.Folder;
import java.util.List;
import java.util.Map;

/** What the name of a file or a folder says about it. */
public final class FileNames {
  /** Iceberg's folder has a common name, so it is known by the files in it. */
  public static final String ICEBERG_FOLDER = "metadata";

  private static final Map<String, String> FORMAT_MARKERS =
      Map.of("_delta_log", "Delta", ".hoodie", "Hudi");
  private static final List<String> OTHER_SUFFIXES = List.of(".md", ".txt", ".csv", ".json");

  private FileNames() {}

  /** Whether writers keep such a name for markers, checksums and work in progress. */
  public static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && name.indexOf('=') < 0)
        || name.endsWith("._COPYING_")
        || name.endsWith("_$folder$");
  }

  /** Whether a file's suffix says that it is plainly not Parquet. */
  public static boolean isSomethingElse(String name) {
    for (String suffix : OTHER_SUFFIXES) {
      if (hasSuffix(name, suffix)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a folder's name is {@code key=value}. */
  public static boolean namesKey(String name) {
    return name.indexOf('=') > 0;
  }

  /** Whether the name marks a table whose log, not its folders, says which rows are live. */
  public static boolean isFormatMarker(String name) {
    return FORMAT_MARKERS.containsKey(name);
  }

  public static boolean isIcebergMetadata(String name) {
    return name.endsWith(".metadata.json")
        || name.endsWith(".metadata.json.gz")
        || name.equals("version-hint.text");
  }

  public static boolean hasSuffix(String name, String suffix) {
    return name.regionMatches(true, name.length() - suffix.length(), suffix, 0, suffix.length());
  }

  static void refuseTableFormats(Folder folder, Entry entry) {
    String format = FORMAT_MARKERS.get(entry.name());
    if (isIcebergMetadata(entry.name()) && folder.name().equals(ICEBERG_FOLDER)) {
      format = "Iceberg";
    }
    if (format != null) {
      throw SqlState.UNSUPPORTED.error(
          "%s tables are not supported, and %s marks one. Read as plain Parquet, it would return"
              + " deleted rows",
          format, entry.location());
    }
  }
}

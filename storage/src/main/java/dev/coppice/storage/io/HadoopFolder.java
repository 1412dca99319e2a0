package dev.coppice.storage.io;

import dev.coppice.storage.error.SqlState;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A remote folder. Object stores keep no folder times, so only a listing shows a change. */
record HadoopFolder(HadoopMount mount, Path path, int depth) implements Folder {
  /** Hadoop follows links without saying so: a loop shows only as a path that never ends. */
  private static final int DEEPEST = 32;

  @Override
  public String name() {
    return path.getName();
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public Entry recheck() {
    return new HadoopFolder(mount, path, depth);
  }

  @Override
  public @Nullable List<Entry> list(Predicate<String> wanted) {
    if (depth > DEEPEST) {
      throw SqlState.UNREADABLE_FILE.error(
          "Cannot read %s: it is over %d folders deep, so links may form a loop", path, DEEPEST);
    }
    long now = System.currentTimeMillis();
    List<Entry> entries = new ArrayList<>();
    try {
      for (FileStatus status : mount.fileSystem().listStatus(path)) {
        if (status.getPath().equals(path)) {
          return null; // A file has taken the folder's place, and lists as itself.
        }
        if (wanted.test(status.getPath().getName())) {
          entries.add(mount.entry(status, depth + 1, now));
        }
      }
    } catch (FileNotFoundException e) {
      return null;
    } catch (IOException e) {
      throw Failures.reading(location(), e);
    }
    entries.sort(Comparator.comparing(Entry::name));
    return entries;
  }
}

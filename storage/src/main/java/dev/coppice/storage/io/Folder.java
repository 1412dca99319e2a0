package dev.coppice.storage.io;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An entry that holds others. */
public non-sealed interface Folder extends Entry {
  /**
   * Returns the entries that are there now and have a wanted name, in name order, or null if the
   * folder is gone. Fails if it can't be read.
   */
  @Nullable List<Entry> list(Predicate<String> wanted);
}

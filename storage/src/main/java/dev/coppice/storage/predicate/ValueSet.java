package dev.coppice.storage.predicate;

import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.vector.Vector;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values that a column may have in the rows that a scan wants. Values are {@link Boxed}. */
public interface ValueSet {
  /** The most values that are worth looking for one by one. */
  int MAX_POINTS = 32;

  boolean contains(@Nullable Object value);

  default boolean containsAny(Vector values) {
    for (int row = 0; row < values.size(); row++) {
      if (contains(values.getBoxed(row))) {
        return true;
      }
    }
    return false;
  }

  /** Says whether none, some or all of the values within the bounds are in the set. */
  Verdict test(Bounds bounds);

  /** Lists the values other than NULL, for a bloom filter, unless there are more than the limit. */
  Optional<List<Object>> points(int limit);
}

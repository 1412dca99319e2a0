package dev.coppice.planner.analyzer;

import dev.coppice.planner.expression.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name under which a query can read a column.
 *
 * @param qualifier what may be written before it: nothing, an alias, or a schema and a table
 * @param hidden whether it needs its qualifier, as one side's copy of a USING column does
 */
record Slot(
    List<String> qualifier,
    String name,
    Column column,
    ResultColumn.@Nullable Origin origin,
    boolean hidden) {
  static Slot of(Column column) {
    return new Slot(List.of(), column.name(), column, null, false);
  }

  Slot named(List<String> qualifier, String name) {
    return new Slot(qualifier, name, column, origin, false);
  }

  Slot hide() {
    return new Slot(qualifier, name, column, origin, true);
  }

  boolean answersTo(List<String> written) {
    int skipped = qualifier.size() - written.size();
    for (int i = 0; skipped >= 0 && i < written.size(); i++) {
      if (!qualifier.get(skipped + i).equalsIgnoreCase(written.get(i))) {
        return false;
      }
    }
    return written.isEmpty() ? !hidden : skipped >= 0;
  }

  @Override
  public String toString() {
    return qualifier.isEmpty() ? name : qualifier.get(qualifier.size() - 1) + "." + name;
  }
}

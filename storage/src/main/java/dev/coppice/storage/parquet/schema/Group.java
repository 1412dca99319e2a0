package dev.coppice.storage.parquet.schema;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A struct, or the whole row. */
public final class Group implements SchemaNode {
  private final StructType type;
  private final int definition;
  private final List<SchemaNode> children;
  private final Map<String, SchemaNode> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> ambiguous = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** Most names are asked for as the file spells them, which is much quicker to look up. */
  private final Map<String, SchemaNode> byExactName = new HashMap<>();

  private final int[] ids;
  private final @Nullable LeafColumn firstLeaf;
  private final Map<String, Object> fills = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Group(List<String> names, int[] ids, List<SchemaNode> children, int definition) {
    this(names, ids, children, definition, children.isEmpty() ? null : children.get(0).firstLeaf());
  }

  private Group(
      List<String> names,
      int[] ids,
      List<SchemaNode> children,
      int definition,
      @Nullable LeafColumn firstLeaf) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      fields.add(new Field(names.get(i), children.get(i).type()));
      byExactName.put(names.get(i), children.get(i));
      if (byName.put(names.get(i), children.get(i)) != null) {
        ambiguous.add(names.get(i));
      }
    }
    this.type = new StructType(fields);
    this.definition = definition;
    this.children = children;
    this.ids = ids;
    this.firstLeaf = firstLeaf;
  }

  /**
   * Returns the same struct as a table sees it.
   *
   * @param fills by name, the boxed value of each field that it lacks and that is not NULL
   */
  public Group withFields(
      List<String> names, List<SchemaNode> children, Map<String, Object> fills) {
    Group group = new Group(names, new int[0], children, definition, firstLeaf);
    group.fills.putAll(fills);
    return group;
  }

  public List<SchemaNode> children() {
    return children;
  }

  /** Returns a child's field id, or a negative number if it has none. */
  public int idOf(int child) {
    return child < ids.length ? ids[child] : -1;
  }

  /** Returns the value that stands in for a field that it lacks. */
  public @Nullable Object fill(String name) {
    return fills.get(name);
  }

  public boolean isAmbiguous(String name) {
    return ambiguous.contains(name);
  }

  /** Returns the field with this name in any case, or null. */
  public @Nullable SchemaNode child(String name) {
    if (isAmbiguous(name)) {
      throw FormatException.because(
          SqlState.AMBIGUOUS_NAME,
          "the name %s is ambiguous, since several fields have it, in the same or another case",
          name);
    }
    SchemaNode exact = byExactName.get(name);
    return exact != null ? exact : byName.get(name);
  }

  @Override
  public StructType type() {
    return type;
  }

  @Override
  public int definition() {
    return definition;
  }

  @Override
  public LeafColumn firstLeaf() {
    return requireNonNull(firstLeaf);
  }
}

package dev.coppice.planner.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SELECT up to, but without, its ORDER BY. */
public record Select(
    Position at,
    boolean distinct,
    List<Item> items,
    @Nullable Relation from,
    @Nullable Term where,
    List<Grouping> groupBy,
    @Nullable Term having,
    List<NamedWindow> windows,
    @Nullable Term qualify)
    implements Relation {

  /**
   * One item of the select list. Only a generator, such as {@code explode}, takes several aliases.
   */
  public record Item(Term term, List<String> aliases) {}

  /** One definition of a WINDOW clause. */
  public record NamedWindow(String name, WindowSpec spec) {}
}

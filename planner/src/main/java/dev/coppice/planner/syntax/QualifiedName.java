package dev.coppice.planner.syntax;

import org.jspecify.annotations.Nullable;

/** The name of a table or a view, with its schema if one was written. */
public record QualifiedName(@Nullable String schema, String name) {
  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}

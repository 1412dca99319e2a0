package dev.coppice.storage.catalog;

/** A table's name, in the case that its folder has. */
public record TableName(String schema, String table) {
  public static final String DEFAULT_SCHEMA = "main";

  @Override
  public String toString() {
    return schema.equals(DEFAULT_SCHEMA) ? table : schema + "." + table;
  }
}

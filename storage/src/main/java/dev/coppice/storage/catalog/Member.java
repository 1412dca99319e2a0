package dev.coppice.storage.catalog;

import dev.coppice.storage.io.Entry;
import dev.coppice.storage.partition.FileNames;

/** An entry that is a table, and the name that it goes by. */
record Member(TableName name, Entry entry) {
  static final String PARQUET = ".parquet";
  static final String DATABASE = ".db";

  static Member of(String schema, Entry entry) {
    return new Member(new TableName(schema, without(PARQUET, entry)), entry);
  }

  static String schemaName(Entry entry) {
    return without(DATABASE, entry);
  }

  /** A table answers to its name with or without {@code .parquet}. */
  static boolean isCalled(Entry entry, String table) {
    return without(PARQUET, entry).equalsIgnoreCase(table) || entry.name().equalsIgnoreCase(table);
  }

  private static String without(String suffix, Entry entry) {
    String name = entry.name();
    return name.length() > suffix.length() && FileNames.hasSuffix(name, suffix)
        ? name.substring(0, name.length() - suffix.length())
        : name;
  }
}

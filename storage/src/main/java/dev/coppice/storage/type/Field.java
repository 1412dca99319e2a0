package dev.coppice.storage.type;

/** A column of a table, or a field of a struct. Any of them may hold NULL. */
public record Field(String name, DataType type) {}

package dev.coppice.storage.parquet.column;

import dev.coppice.storage.parquet.schema.Repeated;

/**
 * The rows, or the elements of the nearest enclosing list. A vector has one slot for each of them,
 * and a pair of levels says whether it starts one.
 */
record Scope(int repetition, int definition) {
  static final Scope ROWS = new Scope(0, 0);

  static Scope elementsOf(Repeated list) {
    return new Scope(list.repetition(), list.definition() + 1);
  }

  boolean startsSlot(int repetitionLevel, int definitionLevel) {
    return repetitionLevel <= repetition && definitionLevel >= definition;
  }
}

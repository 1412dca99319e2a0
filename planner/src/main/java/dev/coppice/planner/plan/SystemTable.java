package dev.coppice.planner.plan;

import dev.coppice.storage.type.Field;
import dev.coppice.storage.vector.Batch;
import java.util.List;

/** A table whose rows the engine holds in memory. */
public interface SystemTable {
  /** Returns the name with its schema. */
  String name();

  List<Field> columns();

  /** Returns the rows as they are now. */
  List<Batch> rows();
}

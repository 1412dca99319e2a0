package dev.coppice.planner.window;

import dev.coppice.storage.type.DataType;

/** A ranking, a look at another row, or an aggregate over a frame. */
public interface WindowFunction {
  String name();

  DataType returnType();
}

package dev.coppice.exec.window;

import dev.coppice.storage.vector.Vector;

/** Computes one window function, for each page in turn. */
interface WindowColumn {
  Vector compute(Page page);

  default void close() {}
}

/** The memory limit, and rows that outlive their batch: on the heap, or spilled to disk. */
@NullMarked
package dev.coppice.exec.memory;

import org.jspecify.annotations.NullMarked;

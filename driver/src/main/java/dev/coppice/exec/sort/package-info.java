/** Sorting, in memory and on disk, and keeping the first rows of a sort. */
@NullMarked
package dev.coppice.exec.sort;

import org.jspecify.annotations.NullMarked;

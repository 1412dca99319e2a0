/** Columns of values in primitive arrays, and batches of them. */
@NullMarked
package dev.coppice.storage.vector;

import org.jspecify.annotations.NullMarked;

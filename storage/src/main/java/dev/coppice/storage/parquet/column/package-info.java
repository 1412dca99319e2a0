/** Readers that turn the pages of a column's leaves into vectors. */
@NullMarked
package dev.coppice.storage.parquet.column;

import org.jspecify.annotations.NullMarked;

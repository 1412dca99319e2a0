/** Fetching, checking and decompressing the pages of a column chunk. */
@NullMarked
package dev.coppice.storage.parquet.page;

import org.jspecify.annotations.NullMarked;

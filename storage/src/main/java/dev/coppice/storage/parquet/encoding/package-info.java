/** Parquet's encodings: from the bytes of a page to arrays of values. */
@NullMarked
package dev.coppice.storage.parquet.encoding;

import org.jspecify.annotations.NullMarked;

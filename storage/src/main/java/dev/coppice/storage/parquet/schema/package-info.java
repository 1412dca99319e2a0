/** Parquet's schemas as SQL types, and the conversion of stored values to those types. */
@NullMarked
package dev.coppice.storage.parquet.schema;

import org.jspecify.annotations.NullMarked;

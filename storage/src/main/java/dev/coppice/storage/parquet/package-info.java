/** Parquet footers, and readers that decode pages into vectors. */
@NullMarked
package dev.coppice.storage.parquet;

import org.jspecify.annotations.NullMarked;

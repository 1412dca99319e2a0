/** Writes small Parquet files for tests, with parquet-hadoop. */
@NullMarked
package dev.coppice.testdata.parquet;

import org.jspecify.annotations.NullMarked;

/** What footers and indexes say about column chunks, and how much of it can be trusted. */
@NullMarked
package dev.coppice.storage.parquet.metadata;

import org.jspecify.annotations.NullMarked;

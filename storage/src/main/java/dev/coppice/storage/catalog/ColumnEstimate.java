package dev.coppice.storage.catalog;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A guess at a column's values, for choosing between plans. Pruning never relies on it. */
public record ColumnEstimate(@Nullable Object min, @Nullable Object max, OptionalLong distinct) {}

package dev.coppice.storage.parquet.metadata;

import dev.coppice.storage.parquet.encoding.Buffers;
import dev.coppice.storage.parquet.encoding.Cursor;
import dev.coppice.storage.parquet.encoding.DecodedValues;
import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.parquet.schema.Conversion;
import dev.coppice.storage.parquet.schema.LeafColumn;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Bytes;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a chunk or a page, with the bounds as they are stored. A count of -1 is
 * unknown.
 *
 * @param values the number of rows, NULL or not
 * @param markedExact whether the writer says that it shortened neither bound
 */
public record Summary(
    long values,
    long nulls,
    long nans,
    long distinct,
    @Nullable Bytes min,
    @Nullable Bytes max,
    boolean markedExact) {
  public Summary(
      long values, long nulls, long nans, long distinct, @Nullable Bytes min, @Nullable Bytes max) {
    this(values, nulls, nans, distinct, min, max, false);
  }

  /**
   * Returns what is certain once the values have gone through a conversion that keeps their order.
   */
  public Bounds toBounds(LeafColumn leaf, Conversion conversion) {
    if (isAllNull(leaf)) {
      return Bounds.ONLY_NULLS;
    }
    // Some writers don't count the rows in which an enclosing struct is NULL.
    boolean mayHaveNulls = leaf.definition() > 0 && (nulls != 0 || leaf.isNested());
    Bounds unbounded = new Bounds(null, null, mayHaveNulls, true);
    try {
      Object low = decode(min, leaf, conversion);
      Object high = decode(max, leaf, conversion);
      if (isNaN(low) || isNaN(high) || (high != null && Boxed.compare(low, high) > 0)) {
        return unbounded;
      }
      // NaN is the greatest value, but writers leave it out of the bounds.
      return new Bounds(
          low, leaf.type().isFloating() && nans != 0 ? null : high, mayHaveNulls, true);
    } catch (FormatException | ArithmeticException notAValue) {
      return unbounded;
    }
  }

  public boolean isAllNull(LeafColumn leaf) {
    return nulls == values && leaf.definition() > 0 && min == null && max == null;
  }

  /** Drops those of its bounds that may not be values of the chunk. */
  public Bounds keepExact(Bounds bounds, LeafColumn leaf) {
    boolean isText = leaf.isStoredAsBytes() && leaf.form() == LeafColumn.Form.SAME;
    boolean mayBeShortened = isText && !markedExact;
    return new Bounds(
        mayBeShortened || isStandIn(bounds.min(), leaf) ? null : bounds.min(),
        mayBeShortened || isStandIn(bounds.max(), leaf) ? null : bounds.max(),
        bounds.mayHaveNulls(),
        bounds.mayHaveValues());
  }

  /** Writers give a zero the sign that bounds both, and some start from an infinity. */
  private static boolean isStandIn(@Nullable Object bound, LeafColumn leaf) {
    return leaf.type().isFloating()
        && bound instanceof Double number
        && (number == 0 || number.isInfinite());
  }

  private static boolean isNaN(@Nullable Object value) {
    return value instanceof Double number && number.isNaN();
  }

  private static @Nullable Object decode(
      @Nullable Bytes bound, LeafColumn leaf, Conversion conversion) {
    if (bound == null) {
      return null;
    }
    if (leaf.isStoredAsBytes() && leaf.form() == LeafColumn.Form.SAME) {
      return bound;
    }
    int length = bound.array().length;
    if (leaf.width() > 0 && length != leaf.width()) {
      throw FormatException.unreadable("a bound has %d bytes", length);
    }
    if (conversion == Conversion.NONE && leaf.physical() == Type.INT64) {
      return Bytes.wordAt(bound.array(), 0);
    }
    if (conversion == Conversion.NONE && leaf.physical() == Type.INT32) {
      return (long) (int) Bytes.shortWordAt(bound.array(), 0, length);
    }
    byte[] padded = Buffers.grow(bound.array(), length);
    DecodedValues values = new DecodedValues();
    values.reserve(1);
    if (leaf.isStoredAsBytes()) {
      values.asBytes(padded);
      values.lengths()[0] = length;
    } else {
      leaf.decoder(Encoding.PLAIN, new Cursor(padded, 0, length)).read(values, 1);
    }
    conversion.apply(values, 1);
    return values.toVector(1, null).getBoxed(0);
  }
}

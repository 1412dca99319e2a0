package dev.coppice.storage.vector;

import dev.coppice.storage.type.Boxed;
import org.jspecify.annotations.Nullable;

/** Decimals as 128-bit integers. The next batch of the same column may be a {@link LongVector}. */
public final class WideVector extends FlatVector {
  private final long[] highs;
  private final long[] lows;

  public WideVector(int size, long[] highs, long[] lows, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.highs = highs;
    this.lows = lows;
  }

  public long[] highs() {
    return highs;
  }

  public long[] lows() {
    return lows;
  }

  @Override
  public long getLong(int row) {
    return lows[row];
  }

  @Override
  public long getHigh(int row) {
    return highs[row];
  }

  @Override
  Object box(int row) {
    return Boxed.unscaled(highs[row], lows[row]);
  }
}

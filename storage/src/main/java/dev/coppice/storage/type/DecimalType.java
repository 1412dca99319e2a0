package dev.coppice.storage.type;

import dev.coppice.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;

/** An exact number, held without its decimal point: 1.50 as DECIMAL(3,2) is 150. */
public record DecimalType(int precision, int scale) implements DataType {
  public static final int MAX_PRECISION = 38;
  public static final int MAX_LONG_PRECISION = 18;

  public DecimalType {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw SqlState.UNSUPPORTED.error(
          "DECIMAL(%d,%d) is not supported: it needs 1 to 38 digits, and a scale within them",
          precision, scale);
    }
  }

  @Override
  public Layout layout() {
    return precision <= MAX_LONG_PRECISION ? Layout.LONG : Layout.WIDE;
  }

  /** Converts a boxed value of this type. */
  public BigDecimal toBigDecimal(Object unscaled) {
    return unscaled instanceof Long small
        ? BigDecimal.valueOf(small, scale)
        : new BigDecimal((BigInteger) unscaled, scale);
  }

  @Override
  public String toString() {
    return "DECIMAL(" + precision + "," + scale + ")";
  }
}

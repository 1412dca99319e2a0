package dev.coppice.planner.aggregate;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.DoubleBuilder;
import dev.coppice.storage.vector.LongBuilder;
import dev.coppice.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Turns an exact sum into the result of {@code sum} or {@code avg}, with Spark's types and
 * rounding.
 *
 * @param factor adds an average's further decimal places
 * @param largest the greatest long that the type holds
 */
record SumResult(DataType type, boolean averages, boolean orNull, long factor, long largest) {
  private static final int SUM_DIGITS = 10;
  private static final int AVERAGE_DIGITS = 4;

  static SumResult of(DataType input, boolean averages, boolean orNull) {
    if (input instanceof DecimalType decimal) {
      int precision = bounded(decimal.precision() + (averages ? AVERAGE_DIGITS : SUM_DIGITS));
      int scale = bounded(decimal.scale() + (averages ? AVERAGE_DIGITS : 0));
      long factor = BigInteger.TEN.pow(scale - decimal.scale()).longValue();
      long largest =
          precision > DecimalType.MAX_LONG_PRECISION
              ? Long.MAX_VALUE
              : BigInteger.TEN.pow(precision).longValue() - 1;
      return new SumResult(new DecimalType(precision, scale), averages, orNull, factor, largest);
    }
    if (input instanceof IntervalType interval) {
      long largest = interval.countsMonths() ? Integer.MAX_VALUE : Long.MAX_VALUE;
      return new SumResult(averages ? widest(interval) : input, averages, orNull, 1, largest);
    }
    DataType type = averages ? SimpleType.DOUBLE : SimpleType.BIGINT;
    return new SumResult(type, averages, orNull, 1, Long.MAX_VALUE);
  }

  static IntervalType widest(IntervalType interval) {
    return interval.countsMonths() ? IntervalType.YEAR_TO_MONTH : IntervalType.DAY_TO_SECOND;
  }

  private static int bounded(int digits) {
    return Math.min(digits, DecimalType.MAX_PRECISION);
  }

  void append(long sum, long rows, VectorBuilder results) {
    if (results instanceof DoubleBuilder doubles) {
      doubles.appendDouble((double) sum / (double) rows);
    } else if (!averages) {
      appendChecked(sum, results);
    } else if (sum > Long.MAX_VALUE / factor || sum < -Long.MAX_VALUE / factor) {
      append(BigInteger.valueOf(sum), rows, results);
    } else {
      long scaled = sum * factor;
      boolean roundsAway = 2 * Math.abs(scaled % rows) >= rows;
      appendChecked(scaled / rows + (roundsAway ? Long.signum(scaled) : 0), results);
    }
  }

  void append(BigInteger sum, long rows, VectorBuilder results) {
    if (results instanceof DoubleBuilder doubles) {
      doubles.appendDouble(sum.doubleValue() / (double) rows);
      return;
    }
    BigDecimal digits =
        new BigDecimal(sum.multiply(BigInteger.valueOf(factor)))
            .divide(BigDecimal.valueOf(averages ? rows : 1), 0, RoundingMode.HALF_UP);
    Object boxed = Boxed.unscaled(digits.unscaledValue());
    if (boxed instanceof Long small) {
      appendChecked(small, results);
    } else if (type instanceof DecimalType decimal && digits.precision() <= decimal.precision()) {
      results.appendBoxed(boxed);
    } else {
      overflow(results);
    }
  }

  private void appendChecked(long value, VectorBuilder results) {
    long smallest = type instanceof DecimalType && largest != Long.MAX_VALUE ? -largest : ~largest;
    if (value > largest || value < smallest) {
      overflow(results);
    } else {
      ((LongBuilder) results).appendLong(value);
    }
  }

  void overflow(VectorBuilder results) {
    if (!orNull) {
      String name = averages ? "avg" : "sum";
      throw SqlState.OUT_OF_RANGE.error(
          "Overflow in %s: the result doesn't fit %s. Use try_%s to get NULL instead",
          name, type, name);
    }
    results.appendNull();
  }
}

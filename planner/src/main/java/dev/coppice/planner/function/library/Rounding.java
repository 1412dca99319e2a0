package dev.coppice.planner.function.library;

import static dev.coppice.storage.type.SimpleType.BIGINT;
import static dev.coppice.storage.type.SimpleType.DOUBLE;
import static dev.coppice.storage.type.SimpleType.FLOAT;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.cast.Casts;
import dev.coppice.planner.function.value.Decimals;
import dev.coppice.planner.function.value.Integers;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;

/** Rounds numbers of each type to a number of digits, which may be negative. */
final class Rounding {
  /** No number has digits this far from its point. */
  private static final int FARTHEST_DIGIT = 400;

  private Rounding() {}

  static ScalarFunction round(CallSite call, RoundingMode mode) {
    DataType type = call.type(0);
    if (call.count() > 1 && call.isLiteral(1) && call.constant(1) == null) {
      return call.returns(type).rows(row -> null);
    }
    long asked = call.count() > 1 ? (Long) call.requireConstant(1) : 0;
    int digits = (int) Math.max(-FARTHEST_DIGIT, Math.min(FARTHEST_DIGIT, asked));
    if (type instanceof DecimalType decimal) {
      return roundDecimal(call, decimal, digits, mode);
    }
    call.returns(type);
    if (type == FLOAT) {
      return call.doubles(x -> (float) roundDouble(x, digits, mode));
    }
    if (type == DOUBLE) {
      return call.doubles(x -> roundDouble(x, digits, mode));
    }
    long max = Integers.max(type);
    return digits >= 0
        ? call.body(Body.IDENTITY)
        : call.mayFail()
            .longs(
                x ->
                    Integers.within(
                        BigDecimal.valueOf(x).setScale(digits, mode).longValueExact(), max));
  }

  /** Without digits, only a decimal stays one; with them, every number becomes one. */
  static ScalarFunction towards(CallSite call, RoundingMode mode) {
    DataType type = call.type(0);
    if (call.count() > 1) {
      DataType decimal =
          type.isFloating()
              ? (type == FLOAT ? new DecimalType(14, 7) : new DecimalType(30, 15))
              : Decimals.typeFor(type);
      return round(call.takes(0, decimal), mode);
    }
    if (type instanceof DecimalType decimal) {
      return decimal.scale() == 0 ? call.returns(type).body(Body.IDENTITY) : round(call, mode);
    }
    Body.DoubleToLong floating =
        x -> (long) (mode == RoundingMode.FLOOR ? Math.floor(x) : Math.ceil(x));
    return call.returns(BIGINT).body(type.isIntegral() ? Body.IDENTITY : floating);
  }

  private static ScalarFunction roundDecimal(
      CallSite call, DecimalType from, int digits, RoundingMode mode) {
    int scale = Math.max(0, Math.min(from.scale(), digits));
    int whole = Math.max(Decimals.wholeDigits(from), -digits) + 1;
    DecimalType type = Decimals.capped(whole, scale);
    call.returns(type).mayFailIf(digits < from.scale() && Decimals.wholeDigits(type) < whole);
    if (mode == RoundingMode.HALF_UP && digits >= 0) {
      return call.body(Casts.bind(from, type, false, ZoneOffset.UTC).body());
    }
    return call.rows(row -> Decimals.fit(row.getDecimal(0).setScale(digits, mode), type));
  }

  /** Rounds the digits that the value is shown with, so 0.285 counts as a half. */
  private static double roundDouble(double value, int digits, RoundingMode mode) {
    if (digits >= 0 && digits <= DecimalType.MAX_LONG_PRECISION) {
      double power = (double) Decimals.powerOfTen(digits);
      double scaled = value * power;
      boolean clearlyNoHalf =
          Math.abs(scaled) < 1e12 && Math.abs(scaled - Math.rint(scaled)) < 0.499;
      if (clearlyNoHalf) {
        return Math.rint(scaled) / power + 0.0;
      }
    }
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).setScale(digits, mode).doubleValue()
        : value;
  }
}

package dev.coppice.planner.function.library;

import static dev.coppice.storage.type.SimpleType.DATE;
import static dev.coppice.storage.type.SimpleType.DOUBLE;
import static dev.coppice.storage.type.SimpleType.STRING;
import static dev.coppice.storage.type.SimpleType.TIMESTAMP;
import static dev.coppice.storage.type.SimpleType.VOID;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.cast.CommonTypes;
import dev.coppice.planner.function.rule.ClockRules;
import dev.coppice.planner.function.value.Integers;
import dev.coppice.planner.function.value.Intervals;
import dev.coppice.planner.function.value.Micros;
import dev.coppice.planner.function.value.Zone;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.IntervalType.Unit;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The operators on dates, timestamps and intervals. */
final class TimeArithmetic {
  private static final IntervalType DAYS = new IntervalType(Unit.DAY, Unit.DAY);

  private TimeArithmetic() {}

  static boolean applies(CallSite call) {
    return isTemporal(call.type(0)) || isTemporal(call.type(1));
  }

  private static boolean isTemporal(DataType type) {
    return CommonTypes.isDateOrTimestamp(type) || type instanceof IntervalType;
  }

  static ScalarFunction add(CallSite call, int sign) {
    DataType common = CommonTypes.of(call.type(0), call.type(1));
    if (common instanceof IntervalType interval) {
      return Arithmetic.addLongs(
          call.takesAll(interval).returns(interval), sign, Intervals.max(interval));
    }
    if (common != null && sign < 0) {
      return difference(call.takesAll(common), common);
    }
    boolean pointIsLeft =
        CommonTypes.isDateOrTimestamp(call.type(0)) || call.type(1) instanceof IntervalType;
    if (!pointIsLeft && sign < 0) {
      throw call.mismatch();
    }
    Body.LongsToLong move = move(call.mayFail(), pointIsLeft ? 0 : 1);
    return call.longs(
        (a, b) -> pointIsLeft ? move.apply(a, Math.multiplyExact(b, sign)) : move.apply(b, a));
  }

  private static ScalarFunction difference(CallSite call, DataType type) {
    call.mayFail().with(Trait.ADDITIVE);
    if (type == DATE) {
      return call.returns(DAYS).longs((a, b) -> Micros.ofDays(a - b));
    }
    Zone zone = call.zoneOf(0);
    return call.returns(IntervalType.DAY_TO_SECOND)
        .onRanges(ClockRules.difference(1, zone, 0, zone, false))
        .longs((a, b) -> Math.subtractExact(zone.toClock(a), zone.toClock(b)));
  }

  /** Returns how the argument at {@code point} is moved by the other one. */
  private static Body.LongsToLong move(CallSite call, int point) {
    DataType start = call.type(point);
    if (call.type(1 - point) == VOID) {
      call.takes(1 - point, DAYS);
    }
    DataType amount = call.type(1 - point);
    if (start == DATE && amount.isIntegral()) {
      call.returns(DATE);
      return (days, more) -> Math.toIntExact(Math.addExact(days, more));
    }
    if (!(amount instanceof IntervalType interval)
        || !(start == STRING || CommonTypes.isDateOrTimestamp(start))) {
      throw call.mismatch();
    }
    if (start == DATE && (interval.countsMonths() || interval.equals(DAYS))) {
      call.returns(DATE);
      return interval.countsMonths()
          ? Micros::addMonthsToDate
          : (days, micros) -> Math.toIntExact(days + micros / Micros.PER_DAY);
    }
    DataType type = start.isTimestamp() ? start : TIMESTAMP;
    Zone zone = call.takes(point, type).returns(type).zoneOf(point);
    call.onRanges(ClockRules.move(point, zone, interval.countsMonths()));
    return interval.countsMonths() ? zone::addMonths : zone::addDuration;
  }

  /** Multiplies or divides an interval by a number, rounding half away from zero. */
  static ScalarFunction scale(CallSite call, boolean divides) {
    int span = divides || call.type(0) instanceof IntervalType ? 0 : 1;
    int number = 1 - span;
    if (call.type(number) == STRING || call.type(number) == VOID) {
      call.takes(number, DOUBLE);
    }
    if (!(call.type(span) instanceof IntervalType interval) || !call.type(number).isNumeric()) {
      throw call.mismatch();
    }
    boolean floating = call.type(number).isFloating();
    return call.returns(
            interval.countsMonths() ? IntervalType.YEAR_TO_MONTH : IntervalType.DAY_TO_SECOND)
        .mayFail()
        .rows(
            row -> {
              BigDecimal scaled =
                  floating
                      ? scale(row.getLong(span), row.getDouble(number), divides)
                      : scale(row.getDecimal(span), row.getDecimal(number), divides);
              return Integers.within(
                  scaled.setScale(0, RoundingMode.HALF_UP).longValueExact(),
                  Intervals.max(interval));
            });
  }

  private static BigDecimal scale(long span, double number, boolean divides) {
    double scaled =
        divides ? Body.DoubleOperator.DIVIDE.apply((double) span, number) : span * number;
    if (!Double.isFinite(scaled)) {
      throw new ArithmeticException();
    }
    return new BigDecimal(scaled);
  }

  private static BigDecimal scale(BigDecimal span, BigDecimal number, boolean divides) {
    if (divides && number.signum() == 0) {
      throw ScalarFunction.divisionByZero();
    }
    return divides ? span.divide(number, 0, RoundingMode.HALF_UP) : span.multiply(number);
  }
}

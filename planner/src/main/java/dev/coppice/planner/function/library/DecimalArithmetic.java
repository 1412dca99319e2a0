package dev.coppice.planner.function.library;

import static dev.coppice.planner.function.value.Decimals.wholeDigits;
import static dev.coppice.storage.type.DecimalType.MAX_LONG_PRECISION;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.Body.Exact;
import dev.coppice.planner.function.Body.Exact.Formula;
import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.Row;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.value.Decimals;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.Layout;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.LongBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The operators on decimals, with Spark's rules for the precision and scale of each result. */
final class DecimalArithmetic {
  private DecimalArithmetic() {}

  static ScalarFunction add(CallSite call, int sign) {
    DecimalType left = operand(call, 0);
    DecimalType right = operand(call, 1);
    int scale = Math.max(left.scale(), right.scale());
    int whole = Math.max(wholeDigits(left), wholeDigits(right)) + 1;
    DecimalType type = result(call, whole, scale);
    Body.General exact =
        row ->
            Decimals.fit(
                row.getDecimal(0).add(sign > 0 ? row.getDecimal(1) : row.getDecimal(1).negate()),
                type);
    if (type.scale() != scale || Math.abs(left.scale() - right.scale()) > MAX_LONG_PRECISION) {
      return call.body(exact);
    }
    long leftFactor = Decimals.powerOfTen(scale - left.scale());
    long rightFactor = Decimals.powerOfTen(scale - right.scale()) * sign;
    return call.with(Trait.ADDITIVE)
        .body(new Exact(Formula.SUM, leftFactor, rightFactor, limit(type), exact));
  }

  static ScalarFunction multiply(CallSite call) {
    DecimalType left = operand(call, 0);
    DecimalType right = operand(call, 1);
    int scale = left.scale() + right.scale();
    DecimalType type = result(call, wholeDigits(left) + wholeDigits(right) + 1, scale);
    Body.General exact = row -> Decimals.fit(row.getDecimal(0).multiply(row.getDecimal(1)), type);
    int dropped = scale - type.scale();
    if (dropped > MAX_LONG_PRECISION) {
      return call.body(exact);
    }
    long divisor = Decimals.powerOfTen(dropped);
    Body careful =
        (row, out) -> {
          long low = row.getLong(0) * row.getLong(1);
          long high = Math.multiplyHigh(row.getLong(0), row.getLong(1));
          if (!row.fitsLong(0) || !row.fitsLong(1) || (dropped > 0 && high != low >> 63)) {
            exact.write(row, out);
          } else if (dropped > 0) {
            ((LongBuilder) out).appendLong(Decimals.divideRounding(low, divisor));
          } else {
            // The product of two longs is under 2^126, which has 38 digits.
            ((LongBuilder) out).appendWide(high, low);
          }
        };
    return call.body(
        dropped > 0 ? careful : new Exact(Formula.PRODUCT, 1, 1, limit(type), careful));
  }

  static ScalarFunction divide(CallSite call) {
    DecimalType left = operand(call, 0);
    DecimalType right = operand(call, 1);
    int scale = Math.max(6, left.scale() + right.precision() + 1);
    DecimalType type = result(call, wholeDigits(left) + right.scale(), scale);
    int shift = type.scale() + right.scale() - left.scale();
    Body.General exact =
        row ->
            Decimals.fit(
                row.getDecimal(0).divide(divisor(row), type.scale(), RoundingMode.HALF_UP), type);
    long small = Decimals.powerOfTen(MAX_LONG_PRECISION - 1);
    return call.mayFailIf(Arithmetic.mayDivideByZero(call))
        .body(
            (row, out) -> {
              long a = row.getLong(0);
              long b = row.getLong(1);
              boolean quick =
                  row.fitsLong(0)
                      && row.fitsLong(1)
                      && shift >= 0
                      && a != Long.MIN_VALUE
                      && b > -small
                      && b < small
                      && Decimals.digits(Math.abs(a)) + shift <= type.precision();
              if (quick) {
                longDivision(a, Arithmetic.nonZero(b), shift, (LongBuilder) out);
              } else {
                exact.write(row, out);
              }
            });
  }

  /** Writes {@code a * 10^shift / b}, bringing down as many digits at a time as a long holds. */
  private static void longDivision(long a, long b, int shift, LongBuilder out) {
    long divisor = Math.abs(b);
    int stride = MAX_LONG_PRECISION - Decimals.digits(divisor);
    long high = 0;
    long low = Math.abs(a) / divisor;
    long rest = Math.abs(a) % divisor;
    for (int left = shift; left > 0; left -= stride) {
      long power = Decimals.powerOfTen(Math.min(left, stride));
      long digits = rest * power / divisor;
      rest = rest * power - digits * divisor;
      high = high * power + Math.multiplyHigh(low, power) + ((low >> 63) & power);
      low = low * power + digits;
      high += Long.compareUnsigned(low, digits) < 0 ? 1 : 0;
    }
    if (rest * 2 >= divisor) {
      low++;
      high += low == 0 ? 1 : 0;
    }
    if ((a ^ b) < 0) {
      out.appendWide(low == 0 ? -high : ~high, -low);
    } else {
      out.appendWide(high, low);
    }
  }

  static ScalarFunction quotient(CallSite call) {
    return call.takes(0, operand(call, 0))
        .takes(1, operand(call, 1))
        .mayFail()
        .rows(row -> row.getDecimal(0).divide(divisor(row), 0, RoundingMode.DOWN).longValueExact());
  }

  static ScalarFunction remainder(CallSite call, boolean positive) {
    DecimalType left = operand(call, 0);
    DecimalType right = operand(call, 1);
    int whole = Math.min(wholeDigits(left), wholeDigits(right));
    DecimalType type = result(call, whole, Math.max(left.scale(), right.scale()));
    return call.mayFailIf(positive || Arithmetic.mayDivideByZero(call))
        .rows(
            row -> {
              BigDecimal divisor = divisor(row);
              BigDecimal rest = row.getDecimal(0).remainder(divisor);
              boolean movesUp = positive && rest.signum() < 0 && divisor.signum() > 0;
              return Decimals.fit(movesUp ? rest.add(divisor) : rest, type);
            });
  }

  private static BigDecimal divisor(Row row) {
    BigDecimal divisor = row.getDecimal(1);
    if (divisor.signum() == 0) {
      throw ScalarFunction.divisionByZero();
    }
    return divisor;
  }

  /** An integer counts as a decimal, and a literal as one of only the digits that it has. */
  private static DecimalType operand(CallSite call, int index) {
    DataType type = call.type(index);
    if (type == SimpleType.VOID) {
      call.takes(index, call.type(1 - index));
    } else if (type.isIntegral()
        && type != SimpleType.TINYINT
        && call.isLiteral(index)
        && call.constant(index) instanceof Long value) {
      return new DecimalType(BigDecimal.valueOf(value).precision(), 0);
    }
    return Decimals.typeFor(call.type(index));
  }

  private static DecimalType result(CallSite call, int whole, int scale) {
    DecimalType type = Decimals.resultType(whole, scale);
    call.returns(type).mayFailIf(wholeDigits(type) < whole);
    return type;
  }

  private static long limit(DecimalType type) {
    return type.layout() == Layout.LONG ? Exact.UNCHECKED : Long.MAX_VALUE;
  }
}

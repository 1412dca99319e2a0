package dev.coppice.planner.function.library;

import static dev.coppice.storage.type.SimpleType.DOUBLE;
import static dev.coppice.storage.type.SimpleType.FLOAT;
import static dev.coppice.storage.type.SimpleType.STRING;
import static dev.coppice.storage.type.SimpleType.VOID;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.Body.DoubleOperator;
import dev.coppice.planner.function.Body.Exact;
import dev.coppice.planner.function.Body.Exact.Formula;
import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.cast.CommonTypes;
import dev.coppice.planner.function.rule.Monotone;
import dev.coppice.planner.function.rule.NumberRules;
import dev.coppice.planner.function.value.Integers;
import dev.coppice.planner.function.value.Intervals;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.Layout;

/** Chooses the types of an arithmetic operator, and computes it for integers and floating point. */
final class Arithmetic {
  private Arithmetic() {}

  /** Adds the right operand times {@code sign}. */
  static ScalarFunction add(CallSite call, int sign) {
    call.onRanges(Monotone.IN_ALL);
    if (TimeArithmetic.applies(call)) {
      return TimeArithmetic.add(call, sign);
    }
    DataType type = operandType(call);
    if (type instanceof DecimalType) {
      return DecimalArithmetic.add(call, sign);
    }
    return type.isFloating()
        ? floating(
            call.with(Trait.ADDITIVE),
            type,
            sign > 0 ? DoubleOperator.ADD : DoubleOperator.SUBTRACT)
        : addLongs(call.takesAll(type).returns(type), sign, Integers.max(type));
  }

  static ScalarFunction addLongs(CallSite call, int sign, long max) {
    Body.LongsToLong checked =
        (a, b) -> Integers.within(sign > 0 ? Math.addExact(a, b) : Math.subtractExact(a, b), max);
    return call.mayFail().with(Trait.ADDITIVE).body(new Exact(Formula.SUM, 1, sign, max, checked));
  }

  static ScalarFunction multiply(CallSite call) {
    call.onRanges(Monotone.IN_ALL);
    if (TimeArithmetic.applies(call)) {
      return TimeArithmetic.scale(call, false);
    }
    DataType type = operandType(call);
    if (type instanceof DecimalType) {
      return DecimalArithmetic.multiply(call);
    }
    if (type.isFloating()) {
      return floating(call, type, DoubleOperator.MULTIPLY);
    }
    long max = Integers.max(type);
    Body.LongsToLong checked = (a, b) -> Integers.within(Math.multiplyExact(a, b), max);
    return call.takesAll(type)
        .returns(type)
        .mayFail()
        .body(new Exact(Formula.PRODUCT, 1, 1, max, checked));
  }

  static ScalarFunction divide(CallSite call) {
    call.onRanges(NumberRules.quotient());
    if (TimeArithmetic.applies(call)) {
      return TimeArithmetic.scale(call, true);
    }
    if (operandType(call) instanceof DecimalType) {
      return DecimalArithmetic.divide(call);
    }
    call.takesAll(DOUBLE);
    return floating(call.mayFailIf(mayDivideByZero(call)), DOUBLE, DoubleOperator.DIVIDE);
  }

  static ScalarFunction quotient(CallSite call) {
    call.onRanges(NumberRules.quotient());
    DataType type =
        TimeArithmetic.applies(call)
            ? CommonTypes.of(call.type(0), call.type(1))
            : operandType(call);
    if (type instanceof DecimalType) {
      return DecimalArithmetic.quotient(call);
    }
    if (type == null || !(type.isIntegral() || type instanceof IntervalType)) {
      throw call.mismatch();
    }
    call.takesAll(type);
    return call.mayFailIf(!(call.constant(1) instanceof Long divisor && divisor > 0))
        .longs((a, b) -> b == -1 ? Math.negateExact(a) : a / nonZero(b));
  }

  /** With {@code positive}, a negative remainder is moved up by the divisor. */
  static ScalarFunction remainder(CallSite call, boolean positive) {
    DataType type = operandType(call);
    if (type instanceof DecimalType) {
      return DecimalArithmetic.remainder(call, positive);
    }
    call.takesAll(type).returns(type).mayFailIf(mayDivideByZero(call));
    if (type.isFloating()) {
      return floating(
          call,
          type,
          (a, b) -> {
            if (b == 0) {
              throw ScalarFunction.divisionByZero();
            }
            return positive && a % b < 0 ? (a % b + b) % b : a % b;
          });
    }
    return call.onRanges(NumberRules.remainder())
        .longs(
            (a, b) -> {
              long rest = a % nonZero(b);
              return positive && rest < 0 && b > 0 ? rest + b : rest;
            });
  }

  /** Negates every value, or with {@code onlyNegatives} just those below zero. */
  static ScalarFunction changeSign(CallSite call, boolean onlyNegatives) {
    DataType type = signed(call).type(0);
    call.onRanges(onlyNegatives ? NumberRules.magnitude() : Monotone.IN_ALL);
    if (type.isFloating()) {
      return call.doubles(x -> onlyNegatives ? Math.abs(x) : -x);
    }
    if (type.layout() == Layout.WIDE) {
      Body.General exact =
          row -> onlyNegatives ? row.getDecimal(0).abs() : row.getDecimal(0).negate();
      return call.body(
          onlyNegatives ? exact : new Exact(Formula.SCALE, -1, 0, Long.MAX_VALUE, exact));
    }
    long max =
        type instanceof IntervalType interval
            ? Intervals.max(interval)
            : type.isIntegral() ? Integers.max(type) : Long.MAX_VALUE;
    return call.mayFailIf(!(type instanceof DecimalType))
        .longs(x -> onlyNegatives && x >= 0 ? x : Integers.within(Math.negateExact(x), max));
  }

  /** Settles a call whose one argument, and whose result, is a number or an interval. */
  static CallSite signed(CallSite call) {
    DataType type = call.type(0) == STRING || call.type(0) == VOID ? DOUBLE : call.type(0);
    if (!type.isNumeric() && !(type instanceof IntervalType)) {
      throw call.mismatch();
    }
    return call.takes(0, type).returns(type);
  }

  static boolean mayDivideByZero(CallSite call) {
    return !(call.constant(1) instanceof Number divisor && divisor.doubleValue() != 0);
  }

  static long nonZero(long divisor) {
    if (divisor == 0) {
      throw ScalarFunction.divisionByZero();
    }
    return divisor;
  }

  private static DataType operandType(CallSite call) {
    DataType common = CommonTypes.of(call.type(0), call.type(1));
    if (common == VOID || common == STRING) {
      return DOUBLE;
    }
    if (common == null || !common.isNumeric()) {
      throw call.mismatch();
    }
    return common;
  }

  private static ScalarFunction floating(
      CallSite call, DataType type, Body.DoublesToDouble operator) {
    call.takesAll(type).returns(type);
    return type == FLOAT
        ? call.doubles((a, b) -> (float) operator.apply(a, b))
        : call.body(operator);
  }
}

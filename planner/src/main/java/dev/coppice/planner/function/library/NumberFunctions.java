package dev.coppice.planner.function.library;

import static dev.coppice.planner.function.library.Definition.define;
import static dev.coppice.storage.type.SimpleType.BIGINT;
import static dev.coppice.storage.type.SimpleType.DOUBLE;
import static dev.coppice.storage.type.SimpleType.FLOAT;
import static dev.coppice.storage.type.SimpleType.INT;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.Row;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.cast.CommonTypes;
import dev.coppice.planner.function.rule.Monotone;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.VectorOrder;
import java.math.RoundingMode;
import java.util.List;

/** Rounding, signs, bits, and arithmetic that gives NULL instead of an error. */
final class NumberFunctions {
  static final List<Definition> DEFINITIONS =
      List.of(
          define("round(NUMBER, [INT digits])", "Rounds half away from zero.")
              .onRanges(Monotone.in(0))
              .bind(call -> Rounding.round(call, RoundingMode.HALF_UP)),
          define("bround(NUMBER, [INT digits])", "Rounds half to even.")
              .onRanges(Monotone.in(0))
              .bind(call -> Rounding.round(call, RoundingMode.HALF_EVEN)),
          define("ceil|ceiling(NUMBER, [INT digits])", "Rounds up.")
              .onRanges(Monotone.in(0))
              .bind(call -> Rounding.towards(call, RoundingMode.CEILING)),
          define("floor(NUMBER, [INT digits])", "Rounds down.")
              .onRanges(Monotone.in(0))
              .bind(call -> Rounding.towards(call, RoundingMode.FLOOR)),
          define("abs(ANY)", "The magnitude of a number or an interval.")
              .with(Trait.MAGNITUDE)
              .bind(call -> Arithmetic.changeSign(call, true)),
          define("sign|signum(DOUBLE) -> DOUBLE", "-1, 0 or 1.")
              .monotone()
              .doubles(x -> Math.signum(x)),
          define("sign|signum(INTERVAL) -> DOUBLE", "-1, 0 or 1.")
              .monotone()
              .body((Body.LongToDouble) Long::signum),
          define("pmod(ANY, ANY)", "The remainder, made positive.")
              .bind(call -> Arithmetic.remainder(call, true)),
          define("greatest(ANY, ANY...)", "The greatest argument that is not NULL.")
              .monotone()
              .bind(call -> extreme(call, 1)),
          define("least(ANY, ANY...)", "The least argument that is not NULL.")
              .monotone()
              .bind(call -> extreme(call, -1)),
          define("isnan(DOUBLE) -> BOOLEAN", "Whether a value is NaN. NULL is not.")
              .bind(
                  call ->
                      call.seesNulls()
                          .rows(row -> !row.isNull(0) && Double.isNaN(row.getDouble(0)))),
          define("nanvl(NUMBER value, NUMBER otherwise)", "Replaces NaN.")
              .bind(NumberFunctions::replaceNan),
          define("try_add(ANY, ANY)", "As `+`, with NULL for an overflow.")
              .bind(call -> Arithmetic.add(call, 1).orNull()),
          define("try_subtract(ANY, ANY)", "As `-`, with NULL for an overflow.")
              .bind(call -> Arithmetic.add(call, -1).orNull()),
          define("try_multiply(ANY, ANY)", "As `*`, with NULL for an overflow.")
              .bind(call -> Arithmetic.multiply(call).orNull()),
          define("try_divide(ANY, ANY)", "As `/`, with NULL for a division by zero.")
              .bind(call -> tryDividing(Arithmetic.divide(call))),
          define("try_mod(ANY, ANY)", "As `%`, with NULL for a division by zero.")
              .bind(call -> tryDividing(Arithmetic.remainder(call, false))),
          define("&(INTEGER, INTEGER)", "Bitwise AND.")
              .with(Trait.INFIX)
              .bind(call -> call.returns(unify(call)).longs((a, b) -> a & b)),
          define("|(INTEGER, INTEGER)", "Bitwise OR.")
              .with(Trait.INFIX)
              .bind(call -> call.returns(unify(call)).longs((a, b) -> a | b)),
          define("^(INTEGER, INTEGER)", "Bitwise exclusive OR.")
              .with(Trait.INFIX)
              .bind(call -> call.returns(unify(call)).longs((a, b) -> a ^ b)),
          define("~(INTEGER)", "Bitwise NOT.")
              .monotone()
              .bind(call -> call.returns(call.type(0)).longs(x -> ~x)),
          define("<<|shiftleft(INTEGER, INT bits)", "Shifts bits to the left.")
              .with(Trait.INFIX)
              .bind(
                  call ->
                      shift(call, (x, n) -> (long) (Math.toIntExact(x) << n), (x, n) -> x << n)),
          define(">>|shiftright(INTEGER, INT bits)", "Shifts bits to the right, keeping the sign.")
              .onRanges(Monotone.in(0))
              .with(Trait.INFIX)
              .bind(call -> shift(call, (x, n) -> x >> (n & 31), (x, n) -> x >> n)),
          define(
                  ">>>|shiftrightunsigned(INTEGER, INT bits)",
                  "Shifts bits to the right, bringing in zeros.")
              .with(Trait.INFIX)
              .bind(
                  call ->
                      shift(call, (x, n) -> (long) (Math.toIntExact(x) >>> n), (x, n) -> x >>> n)));

  private NumberFunctions() {}

  /** Casts all arguments to their common type, and returns it. */
  static DataType unify(CallSite call) {
    DataType common = CommonTypes.of(call.types()).orElseThrow(call::mismatch);
    call.takesAll(common);
    return common;
  }

  private static ScalarFunction extreme(CallSite call, int sign) {
    DataType type = unify(call);
    return call.returns(type)
        .seesNulls()
        .body(
            (row, out) -> {
              int best = 0;
              for (int i = 1; i < row.count(); i++) {
                if (!row.isNull(i)
                    && (row.isNull(best) || Integer.signum(compare(row, i, best)) * sign > 0)) {
                  best = i;
                }
              }
              out.append(row.flat(best), row.position(best));
            });
  }

  private static int compare(Row row, int left, int right) {
    return VectorOrder.compare(
        row.flat(left), row.position(left), row.flat(right), row.position(right));
  }

  private static ScalarFunction replaceNan(CallSite call) {
    DataType type = call.type(0) == FLOAT && call.type(1) == FLOAT ? FLOAT : DOUBLE;
    return call.takesAll(type)
        .returns(type)
        .seesNulls()
        .rows(row -> row.getBoxedOrNull(!row.isNull(0) && Double.isNaN(row.getDouble(0)) ? 1 : 0));
  }

  /** Zero divisors are common here, so they are looked for rather than caught. */
  private static ScalarFunction tryDividing(ScalarFunction division) {
    ScalarFunction lenient = division.orNull();
    return lenient.withBody(
        (row, out) -> {
          if (row.getBoxed(1) instanceof Number divisor && divisor.doubleValue() == 0) {
            out.appendNull();
          } else {
            lenient.body().write(row, out);
          }
        });
  }

  private static ScalarFunction shift(
      CallSite call, Body.LongsToLong ofInt, Body.LongsToLong ofBigint) {
    return call.type(0) == BIGINT
        ? call.returns(BIGINT).body(ofBigint)
        : call.returns(INT).body(ofInt);
  }
}

package dev.coppice.planner.physical;

import dev.coppice.planner.expression.Call;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.RangeRule;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.value.Integers;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import java.time.DateTimeException;
import java.util.List;
import java.util.Set;

/**
 * What one argument brings to an {@linkplain Trait#ADDITIVE additive} function, times a sign, less
 * an offset. It never fails: a join assumes that a row whose lookup fails has no match, but a term
 * may overflow where the sum does not.
 *
 * @param errsHigh whether an overflow gives the greatest long, or else the least
 */
record SumTerm(ScalarFunction sum, int argument, int sign, Number offset, boolean errsHigh) {
  Call of(Expression own) {
    boolean isFloating = own.type().isFloating();
    DataType type = isFloating ? SimpleType.DOUBLE : SimpleType.BIGINT;
    Body body = isFloating ? (Body.DoubleToDouble) this::ofDouble : (Body.LongToLong) this::ofLong;
    return new Call(
        new ScalarFunction(
            "term", List.of(own.type()), type, List.of(this), Set.of(), RangeRule.NONE, body),
        List.of(own));
  }

  private double ofDouble(double value) {
    Body.DoublesToDouble add = (Body.DoublesToDouble) sum.body();
    return sign * (argument == 0 ? add.apply(value, 0) : add.apply(0, value))
        - offset.doubleValue();
  }

  private long ofLong(long value) {
    try {
      return Math.subtractExact(Math.multiplyExact(term(value), sign), offset.longValue());
    } catch (ArithmeticException | DateTimeException overflow) {
      return errsHigh ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
  }

  private long term(long value) {
    if (sum.body() instanceof Body.Exact exact) {
      return Math.multiplyExact(value, argument == 0 ? exact.leftFactor() : exact.rightFactor());
    }
    Body.LongsToLong add = (Body.LongsToLong) sum.body();
    long term = argument == 0 ? add.apply(value, 0) : add.apply(0, value);
    // A sum that can't fail wraps around, which takes a term beyond half its range.
    return sum.has(Trait.MAY_FAIL)
        ? term
        : Integers.within(term, Integers.max(sum.returnType()) / 2);
  }
}

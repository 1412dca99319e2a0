package dev.coppice.planner.eval;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Call;
import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Cast;
import dev.coppice.planner.expression.Coalesce;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.IsNull;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.function.value.Decimals;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.vector.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The plainest evaluation of one row. Any error is an {@link ArithmeticException}. */
record Reference(List<Column> columns, Batch batch, int row) {
  Object valueOf(Expression expression) {
    if (expression instanceof Column column) {
      return batch.column(columns.indexOf(column)).getBoxed(row);
    } else if (expression instanceof Literal literal) {
      return literal.value();
    } else if (expression instanceof And || expression instanceof Or) {
      return logic(expression.children(), expression instanceof Or ? 1 : 0);
    } else if (expression instanceof InList in) {
      return logic(
          Lists.map(in.candidates(), candidate -> Comparison.equal(in.value(), candidate)), 1);
    } else if (expression instanceof Case choice) {
      return valueOf(
          choice.branches().stream()
              .filter(branch -> Objects.equals(valueOf(branch.condition()), 1L))
              .map(Case.When::result)
              .findFirst()
              .orElse(choice.otherwise()));
    } else if (expression instanceof Coalesce) {
      return expression.children().stream()
          .map(this::valueOf)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    List<Object> values = Lists.map(expression.children(), this::valueOf);
    if (expression instanceof IsNull) {
      return values.get(0) == null ? 1L : 0L;
    } else if (expression instanceof Comparison comparison) {
      return compare(comparison.operator(), values);
    } else if (values.contains(null)) {
      return null;
    } else if (expression instanceof Cast cast) {
      return cast(cast, values.get(0));
    }
    return expression instanceof Call call
        ? arithmetic(call, values)
        : (Object) (1 - (Long) values.get(0));
  }

  private Long logic(List<Expression> operands, long decisive) {
    Long answer = 1 - decisive;
    for (Expression operand : operands) {
      Object value = valueOf(operand);
      if (value == null) {
        answer = null;
      } else if (value.equals(decisive)) {
        return decisive;
      }
    }
    return answer;
  }

  private static Long compare(Comparison.Operator operator, List<Object> values) {
    if (values.contains(null) && operator != Comparison.Operator.NOT_DISTINCT) {
      return null;
    }
    int order = Boxed.compare(values.get(0), values.get(1));
    String sign = operator == Comparison.Operator.NOT_DISTINCT ? "=" : operator.sign();
    return sign.contains(order == 0 ? "=" : order < 0 ? "<" : ">") ? 1L : 0L;
  }

  private static Object cast(Cast cast, Object value) {
    if (value instanceof Double real
        && (cast.type().isFloating() || (!Double.isFinite(real) && !cast.type().isIntegral()))) {
      return cast.type().isFloating() ? real : null;
    }
    try {
      if (value instanceof Double real && !Double.isFinite(real)) {
        throw new ArithmeticException();
      }
      if (value instanceof Double real && cast.type().isIntegral()) {
        // As in Spark, 2^63 passes for the greatest BIGINT.
        return store(
            real == 0x1p63 ? BigDecimal.valueOf(Long.MAX_VALUE) : new BigDecimal(real),
            cast.type());
      }
      return store(exact(value, cast.value().type()), cast.type());
    } catch (ArithmeticException e) {
      if (cast.orNull()) {
        return null;
      }
      throw e;
    }
  }

  private static Object arithmetic(Call call, List<Object> values) {
    String sign = call.function().name();
    if (values.get(0) instanceof Double a && values.get(1) instanceof Double b) {
      if (sign.equals("/") && b == 0) {
        throw new ArithmeticException();
      }
      return Map.of("+", a + b, "-", a - b, "*", a * b, "/", a / b).get(sign);
    }
    BigDecimal a = exact(values.get(0), call.arguments().get(0).type());
    BigDecimal b = exact(values.get(1), call.arguments().get(1).type());
    return store(
        sign.equals("/")
            ? a.divide(b, 50, RoundingMode.DOWN)
            : Map.of("+", a.add(b), "-", a.subtract(b), "*", a.multiply(b)).get(sign),
        call.type());
  }

  private static BigDecimal exact(Object value, DataType type) {
    return value instanceof Double real
        ? BigDecimal.valueOf(real)
        : Decimals.typeFor(type).toBigDecimal(value);
  }

  private static Object store(BigDecimal value, DataType type) {
    if (type.isFloating()) {
      return Double.parseDouble(value.toString());
    }
    BigInteger digits =
        type instanceof DecimalType decimal
            ? value.setScale(decimal.scale(), RoundingMode.HALF_UP).unscaledValue()
            : value.toBigInteger();
    BigInteger magnitude = type.isIntegral() && digits.signum() < 0 ? digits.not() : digits.abs();
    if (magnitude.compareTo(Samples.max(type)) > 0) {
      throw new ArithmeticException();
    }
    return Boxed.unscaled(digits);
  }
}

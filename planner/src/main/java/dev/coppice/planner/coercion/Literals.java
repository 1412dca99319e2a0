package dev.coppice.planner.coercion;

import dev.coppice.planner.eval.Interpreter;
import dev.coppice.planner.expression.Cast;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.function.FunctionContext;
import dev.coppice.planner.function.cast.CommonTypes;
import dev.coppice.planner.function.value.Micros;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Conversions of constants that are done while a query is analyzed. */
final class Literals {
  private Literals() {}

  /** Computes an expression that reads no column, unless that fails. */
  static Expression foldOrKeep(Expression constant) {
    try {
      return constant instanceof Literal
          ? constant
          : new Literal(Interpreter.evaluateConstant(constant), constant.type());
    } catch (CoppiceException e) {
      return constant;
    }
  }

  /** Returns the same number as a literal of a narrower type, or null if there is none. */
  static @Nullable Literal narrow(Expression wide, DataType type) {
    if (!(wide instanceof Literal literal)) {
      return null;
    }
    Expression there = foldOrKeep(new Cast(literal, type, false, ZoneOffset.UTC));
    Expression back = foldOrKeep(new Cast(there, literal.type(), false, ZoneOffset.UTC));
    return there instanceof Literal narrow
            && back instanceof Literal same
            && Objects.equals(same.value(), literal.value())
        ? narrow
        : null;
  }

  /** Reads {@code epoch}, {@code now}, {@code today}, {@code yesterday} and {@code tomorrow}. */
  static @Nullable Literal namedMoment(String text, DataType type, FunctionContext context) {
    String name = text.trim().toLowerCase(Locale.ROOT);
    int day = List.of("yesterday", "today", "tomorrow").indexOf(name);
    if (!CommonTypes.isDateOrTimestamp(type)
        || (day < 0 && !name.equals("now") && !name.equals("epoch"))) {
      return null;
    }
    if (name.equals("epoch")) {
      return new Literal(0L, type);
    }
    Instant started = context.tieToNow();
    Literal now = new Literal(Micros.of(started), SimpleType.TIMESTAMP);
    long today = LocalDate.ofInstant(started, context.zone()).toEpochDay();
    Literal moment = day < 0 ? now : new Literal(today + day - 1, SimpleType.DATE);
    return new Literal(
        Interpreter.evaluateConstant(new Cast(moment, type, false, context.zone())), type);
  }

  static String text(Expression value, String what) {
    if (!(value instanceof Literal literal)) {
      throw SqlState.TYPE_MISMATCH.error("The %s must be a literal", what);
    }
    return String.valueOf(literal.value());
  }
}

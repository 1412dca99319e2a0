package dev.coppice.planner.coercion;

import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.function.FunctionContext;
import dev.coppice.storage.type.DataType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Builds well-typed expressions, adding the casts that ANSI mode implies or failing with class 42.
 */
public final class Expressions {
  public Expressions(FunctionContext context) {}

  /** Lists the names that {@link #call} knows. */
  public static List<String> functionNames() {
    throw new UnsupportedOperationException();
  }

  /**
   * Calls a scalar function by its lower-case name. The operators are {@code + - * / % div || & | ^
   * ~ << >> >>>}, {@code negative}, {@code positive}, {@code []}, and {@code like}, {@code ilike}
   * (with an optional escape) and {@code rlike}. {@code extract} takes the field's name first.
   */
  public Expression call(String name, List<Expression> arguments) {
    throw new UnsupportedOperationException();
  }

  /** CAST, or TRY_CAST. Returns the value itself if it has the type already. */
  public Expression cast(Expression value, DataType type, boolean orNull) {
    throw new UnsupportedOperationException();
  }

  /** Converts to the type that a place demands, such as BOOLEAN for WHERE, if no CAST is needed. */
  public Expression coerce(Expression value, DataType type) {
    throw new UnsupportedOperationException();
  }

  /** Returns the type that values of these types share in a UNION, a VALUES or a CASE. */
  public static Optional<DataType> commonType(List<DataType> types) {
    throw new UnsupportedOperationException();
  }

  public Comparison compare(Comparison.Operator operator, Expression left, Expression right) {
    throw new UnsupportedOperationException();
  }

  public Expression in(Expression value, List<Expression> candidates) {
    throw new UnsupportedOperationException();
  }

  public Expression caseWhen(List<Case.When> branches, @Nullable Expression otherwise) {
    throw new UnsupportedOperationException();
  }

  /**
   * Builds {@code value.name}: a field of a struct or of each struct in an array, or a map's value.
   */
  public Expression field(Expression value, String name) {
    throw new UnsupportedOperationException();
  }

  /** Reads a literal such as {@code DATE '2024-01-31'} or {@code INTERVAL '1-2' YEAR TO MONTH}. */
  public Literal typedLiteral(DataType type, String text) {
    throw new UnsupportedOperationException();
  }

  /** Reads an interval written as amounts and units, such as {@code 1 year 2 months}. */
  public Literal intervalLiteral(String amountsAndUnits) {
    throw new UnsupportedOperationException();
  }
}

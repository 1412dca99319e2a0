package dev.coppice.cluster.spark;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.plan.SortKey;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.apache.spark.connect.proto.Expression;

/** Builds the expressions of Spark Connect's protocol. None of them is ever SQL text. */
final class Terms {
  private Terms() {}

  static String name(Column column) {
    return "c" + column.id();
  }

  static Expression column(Column column) {
    return column(name(column));
  }

  static Expression column(String name) {
    Expression.Builder term = Expression.newBuilder();
    term.getUnresolvedAttributeBuilder().setUnparsedIdentifier("`" + name.replace("`", "``") + "`");
    return term.build();
  }

  static List<Expression> columns(List<Column> columns) {
    return Lists.map(columns, Terms::column);
  }

  static Expression as(Expression value, Column column) {
    return as(value, List.of(name(column)));
  }

  /** Names a value, or the columns that a generator gives. */
  static Expression as(Expression value, List<String> names) {
    Expression.Builder term = Expression.newBuilder();
    term.getAliasBuilder().setExpr(value).addAllName(names);
    return term.build();
  }

  static Expression call(String function, Expression... arguments) {
    return call(function, List.of(arguments));
  }

  static Expression call(String function, List<Expression> arguments) {
    return call(function, arguments, false);
  }

  static Expression call(String function, List<Expression> arguments, boolean distinct) {
    Expression.Builder term = Expression.newBuilder();
    term.getUnresolvedFunctionBuilder()
        .setFunctionName(function)
        .addAllArguments(arguments)
        .setIsDistinct(distinct);
    return term.build();
  }

  static Expression cast(Expression value, DataType type) {
    return cast(value, type, Expression.Cast.EvalMode.EVAL_MODE_ANSI);
  }

  static Expression tryCast(Expression value, DataType type) {
    return cast(value, type, Expression.Cast.EvalMode.EVAL_MODE_TRY);
  }

  private static Expression cast(Expression value, DataType type, Expression.Cast.EvalMode mode) {
    Expression.Builder term = Expression.newBuilder();
    term.getCastBuilder().setExpr(value).setType(SparkTypes.of(type)).setEvalMode(mode);
    return term.build();
  }

  static Expression field(Expression struct, String name) {
    return part(struct, literal(name));
  }

  /** Takes a field by its name, an element by its index, or a map's value by its key. */
  static Expression part(Expression whole, Expression which) {
    Expression.Builder term = Expression.newBuilder();
    term.getUnresolvedExtractValueBuilder().setChild(whole).setExtraction(which);
    return term.build();
  }

  static Expression struct(List<Expression> values) {
    List<Expression> arguments = new ArrayList<>();
    for (Expression value : values) {
      arguments.add(literal(SparkTypes.fieldName(arguments.size() / 2)));
      arguments.add(value);
    }
    return call("named_struct", arguments);
  }

  /** Gives the value, unless the condition holds: then it fails with the message. */
  static Expression failIf(Expression condition, String message, Expression value) {
    return call("when", condition, call("raise_error", literal(message)), value);
  }

  static Expression.SortOrder order(Expression value, boolean descending, boolean nullsFirst) {
    return Expression.SortOrder.newBuilder()
        .setChild(value)
        .setDirection(
            descending
                ? Expression.SortOrder.SortDirection.SORT_DIRECTION_DESCENDING
                : Expression.SortOrder.SortDirection.SORT_DIRECTION_ASCENDING)
        .setNullOrdering(
            nullsFirst
                ? Expression.SortOrder.NullOrdering.SORT_NULLS_FIRST
                : Expression.SortOrder.NullOrdering.SORT_NULLS_LAST)
        .build();
  }

  static List<Expression.SortOrder> order(List<SortKey> keys) {
    return Lists.map(keys, key -> order(column(key.column()), key.descending(), key.nullsFirst()));
  }

  /** Joins items pairwise into a shallow tree, as the protocol limits the depth of a message. */
  static <T> T balanced(List<T> items, BinaryOperator<T> join) {
    int half = items.size() / 2;
    return half == 0
        ? items.get(0)
        : join.apply(
            balanced(items.subList(0, half), join),
            balanced(items.subList(half, items.size()), join));
  }

  static Expression literal(String value) {
    return literal(Expression.Literal.newBuilder().setString(value));
  }

  static Expression literal(int value) {
    return literal(Expression.Literal.newBuilder().setInteger(value));
  }

  static Expression literal(boolean value) {
    return literal(Expression.Literal.newBuilder().setBoolean(value));
  }

  static Expression literal(Expression.Literal.Builder value) {
    return Expression.newBuilder().setLiteral(value).build();
  }
}

package dev.coppice.planner.eval;

import static dev.coppice.planner.eval.Samples.SQL;
import static dev.coppice.storage.type.SimpleType.BIGINT;
import static dev.coppice.storage.type.SimpleType.BOOLEAN;
import static dev.coppice.storage.type.SimpleType.DOUBLE;
import static dev.coppice.storage.type.SimpleType.INT;
import static dev.coppice.storage.type.SimpleType.STRING;
import static dev.coppice.storage.type.SimpleType.TINYINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Ids;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.IsNull;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Not;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.expression.Tentative;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random expressions over vectors of every form, against one row at a time in BigDecimal. */
class InterpreterTest {
  private static final List<DataType> NUMBERS =
      List.of(
          TINYINT,
          INT,
          BIGINT,
          DOUBLE,
          new DecimalType(7, 2),
          new DecimalType(17, 2),
          new DecimalType(18, 9),
          new DecimalType(25, 4),
          new DecimalType(38, 10));

  private final Random random = new Random(1);
  private final Samples samples = new Samples(random);
  private final Ids ids = new Ids();
  private final List<Column> columns =
      Lists.map(Lists.concat(NUMBERS, List.of(STRING, BOOLEAN)), type -> ids.column("c", type));

  @Test
  void agreesWithOneRowAtATime() {
    for (int round = 0; round < Integer.getInteger("functions.rounds", 20) * 100; round++) {
      int depth = 1 + random.nextInt(3);
      Expression expression = random.nextBoolean() ? number(depth) : condition(depth);
      Evaluator evaluator = Interpreter.evaluator(expression, columns);
      for (int size : new int[] {1, 0, 20, round % 200 == 0 ? 3000 : 2}) {
        boolean calm = size > 2;
        compare(
            expression,
            evaluator,
            new Batch(
                size,
                columns.stream()
                    .map(column -> samples.vector(column.type(), size, calm))
                    .toArray(Vector[]::new)));
      }
    }
  }

  private void compare(Expression expression, Evaluator evaluator, Batch batch) {
    List<Object> expected;
    try {
      expected =
          IntStream.range(0, batch.size())
              .mapToObj(row -> new Reference(columns, batch, row).valueOf(expression))
              .toList();
    } catch (ArithmeticException e) {
      assertThat(expression.canThrow()).as("%s", expression).isTrue();
      assertThatThrownBy(() -> evaluator.evaluate(batch), "%s", expression)
          .isInstanceOf(CoppiceException.class);
      return;
    }
    Vector actual = evaluator.evaluate(batch);
    assertThat(IntStream.range(0, actual.size()).mapToObj(actual::getBoxed).toList())
        .as("%s", expression)
        .isEqualTo(expected);
    assertThat(actual.mayHaveNulls() || !expected.contains(null)).isTrue();
    if (expression.type() == BOOLEAN) {
      int[] selected = new int[batch.size()];
      int count = Interpreter.selector(expression, columns).select(batch, selected);
      assertThat(Arrays.copyOf(selected, count))
          .isEqualTo(
              IntStream.range(0, batch.size())
                  .filter(row -> Objects.equals(expected.get(row), 1L))
                  .toArray());
    }
  }

  private Expression leaf(DataType type) {
    return random.nextInt(3) == 0
        ? literal(type)
        : Lists.filter(columns, column -> column.type().equals(type)).get(0);
  }

  private Literal literal(DataType type) {
    return new Literal(samples.value(type, random.nextInt(4) > 0), type);
  }

  private Expression number(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(7)) {
      case -1 -> leaf(samples.pick(NUMBERS));
      case 0 -> SQL.caseWhen(List.of(branch(depth - 1), branch(depth - 1)), number(depth - 1));
      case 1 ->
          SQL.call("coalesce", List.of(number(depth - 1), number(depth - 1), number(depth - 1)));
      case 2 -> SQL.cast(number(depth - 1), samples.pick(NUMBERS), random.nextBoolean());
      default ->
          SQL.call(
              samples.pick(List.of("+", "-", "*", "/")),
              List.of(number(depth - 1), number(depth - 1)));
    };
  }

  private Case.When branch(int depth) {
    return new Case.When(condition(depth), number(depth));
  }

  private Expression condition(int depth) {
    Comparison.Operator operator = samples.pick(List.of(Comparison.Operator.values()));
    return switch (depth == 0 ? random.nextInt(2) : random.nextInt(9)) {
      case 0 -> leaf(BOOLEAN);
      case 1 -> SQL.compare(operator, leaf(STRING), leaf(STRING));
      case 2 -> And.of(List.of(condition(depth - 1), condition(depth - 1), condition(depth - 1)));
      case 3 -> Or.of(List.of(condition(depth - 1), condition(depth - 1), condition(depth - 1)));
      case 4 ->
          random.nextBoolean() ? new Not(condition(depth - 1)) : new IsNull(number(depth - 1));
      case 5 -> {
        Expression value = random.nextInt(4) == 0 ? leaf(STRING) : number(depth - 1);
        yield SQL.in(
            value,
            List.of(
                literal(value.type()),
                literal(value.type()),
                random.nextBoolean() ? literal(value.type()) : value));
      }
      default -> SQL.compare(operator, number(depth - 1), number(depth - 1));
    };
  }

  @Test
  void findsValuesInAVeryLongList() {
    Column value = ids.column("value", BIGINT);
    for (long step : new long[] {2, 1L << 40}) {
      List<Expression> candidates =
          IntStream.range(0, 100_000)
              .<Expression>mapToObj(i -> Literal.ofBigint(i * step))
              .toList();
      Batch batch =
          new Batch(4, new LongVector(4, new long[] {-step, 0, step + 1, 99_999 * step}, null));
      int[] selected = new int[4];
      int count =
          Interpreter.selector(SQL.in(value, candidates), List.of(value)).select(batch, selected);
      assertThat(Arrays.copyOf(selected, count)).containsExactly(1, 3);
    }
  }

  @Test
  void selectorNeverTestsARowThatWasUnknown() {
    Column x = ids.column("x", INT);
    Expression unknownAtZero = new InList(x, List.of(Literal.ofInt(5), Literal.nullOf(INT)));
    Batch batch = new Batch(2, new LongVector(2, new long[] {0, 5}, null));
    assertThat(
            Interpreter.selector(And.of(unknownAtZero, tenOverIsTwo(x)), List.of(x))
                .select(batch, new int[2]))
        .isEqualTo(1);
  }

  @Test
  void tentativeConditionKeepsTheRowsThatFail() {
    Column x = ids.column("x", INT);
    int[] selected = new int[3];
    int count =
        Interpreter.selector(new Tentative(tenOverIsTwo(x)), List.of(x))
            .select(new Batch(3, new LongVector(3, new long[] {1, 0, 5}, null)), selected);
    assertThat(Arrays.copyOf(selected, count)).containsExactly(1, 2);
  }

  private static Expression tenOverIsTwo(Column x) {
    return SQL.compare(
        Comparison.Operator.EQUAL, SQL.call("/", List.of(Literal.ofInt(10), x)), Literal.ofInt(2));
  }

  @Test
  void resultsForADictionaryAreKeptAndNeverOverwritten() {
    Column x = ids.column("x", INT);
    Evaluator negated = Interpreter.evaluator(SQL.call("negative", List.of(x)), List.of(x));
    Function<FlatVector, FlatVector> resultsFor =
        entries ->
            negated
                .evaluate(new Batch(2, new DictionaryVector(2, entries, new int[2], false)))
                .flat();
    FlatVector seven = new LongVector(1, new long[] {7}, null);
    FlatVector first = resultsFor.apply(seven);

    assertThat(resultsFor.apply(seven)).isSameAs(first);
    assertThat(resultsFor.apply(new LongVector(1, new long[] {8}, null)).getLong(0)).isEqualTo(-8);
    assertThat(first.getLong(0)).isEqualTo(-7);
  }
}

package dev.coppice.exec.pruning;

import dev.coppice.planner.eval.Constants;
import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.plan.DynamicFilter;
import dev.coppice.planner.plan.DynamicFilter.Source;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns a dynamic filter into a condition on the scan alone, now that its sources have their rows.
 * Where those are few, the filter is written out for each of them, which is exact for any
 * condition. Where they are many, each comparison becomes a set of values, and other tests are
 * given up.
 */
final class SourceConditions {
  private static final int MAX_COPIES = 256;

  /** Where an equality on an ordinary column prunes already, copies seldom add to it. */
  private static final int MAX_COPIES_BESIDE_A_SET = 32;

  /** Every copy is tested on every file's statistics. */
  private static final long MAX_COPIES_TIMES_FILES = 100_000;

  private static final int MAX_NODES = 20_000;

  /** Rows that repeat a few values are worth looking through, up to a point. */
  private static final int MAX_ROWS_SEEN = 100_000;

  private final DynamicFilter filter;
  private final Set<Column> foreign;
  private final PruningInputs inputs;
  private final BiFunction<List<Comparison>, Source, JoinValueSets> sets;
  private final long maxCopies;
  private final Cancellation cancellation;

  SourceConditions(
      DynamicFilter filter,
      long files,
      boolean readsKeys,
      PruningInputs inputs,
      BiFunction<List<Comparison>, Source, JoinValueSets> sets,
      Cancellation cancellation) {
    this.filter = filter;
    this.foreign = filter.sourceColumns();
    this.inputs = inputs;
    this.sets = sets;
    this.cancellation = cancellation;
    int size = filter.condition().collect(Expression.class).size();
    boolean hasSet =
        Lists.any(comparisonsIn(filter.condition()), test -> test.operator().isEquality());
    maxCopies =
        Math.max(
            1,
            Math.min(
                hasSet && !readsKeys ? MAX_COPIES_BESIDE_A_SET : MAX_COPIES,
                Math.min(MAX_COPIES_TIMES_FILES / Math.max(1, files), MAX_NODES / size)));
  }

  /** Returns what the filter says beyond the sets of its own comparisons, which the caller has. */
  Expression beyondComparisons() {
    List<Comparison> comparisons = comparisonsIn(filter.condition());
    boolean setsSayAll =
        comparisons.size() == And.conjuncts(filter.condition()).size()
            && (Lists.all(comparisons, test -> test.operator().isEquality())
                || Lists.distinct(Lists.map(comparisons, Comparison::left)).size() == 1);
    return setsSayAll
        ? Literal.TRUE
        : writtenOut(filter.condition()).orElseGet(() -> ofAlternatives(filter.condition()));
  }

  private Expression of(Expression condition) {
    if (!condition.readsAny(foreign)) {
      return condition;
    }
    return writtenOut(condition)
        .orElseGet(() -> And.of(ofComparisons(condition), ofAlternatives(condition)));
  }

  private Expression ofComparisons(Expression condition) {
    DynamicFilter part = filter.withCondition(condition);
    return And.of(
        Lists.map(
            filter.sources(),
            source -> sets.apply(part.comparisons(source), source).asCondition()));
  }

  /** Some row satisfies an OR if some row satisfies one of its arms. */
  private Expression ofAlternatives(Expression condition) {
    List<Expression> parts = new ArrayList<>();
    for (Expression conjunct : And.conjuncts(condition)) {
      List<Expression> arms =
          conjunct instanceof InList list ? armsOf(list) : Or.disjuncts(conjunct);
      if (!conjunct.readsAny(foreign)) {
        parts.add(conjunct);
      } else if (arms.size() > 1) {
        parts.add(Or.of(Lists.map(arms, this::of)));
      }
    }
    return And.of(parts);
  }

  private List<Expression> armsOf(InList list) {
    List<Expression> literals = Lists.filter(list.candidates(), Literal.class::isInstance);
    List<Expression> equalities =
        Lists.map(
            Lists.filter(list.candidates(), candidate -> !(candidate instanceof Literal)),
            candidate -> Comparison.equal(list.value(), candidate));
    return literals.isEmpty()
        ? equalities
        : Lists.append(equalities, new InList(list.value(), literals));
  }

  private List<Comparison> comparisonsIn(Expression condition) {
    DynamicFilter part = filter.withCondition(condition);
    return filter.sources().stream().flatMap(source -> part.comparisons(source).stream()).toList();
  }

  /** Copies the condition for each choice of rows, unless there are too many. */
  private Optional<Expression> writtenOut(Expression condition) {
    List<Expression> copies = List.of(condition);
    for (Source source : filter.sources()) {
      List<Column> read = Lists.filter(source.columns(), condition.columns()::contains);
      if (read.isEmpty()) {
        continue;
      }
      List<Map<Column, Literal>> rows =
          distinctRows(inputs.rows(source.id()), read, maxCopies / copies.size()).orElse(null);
      if (rows == null) {
        return Optional.empty();
      }
      copies = copies.stream().flatMap(copy -> rows.stream().map(copy::substitute)).toList();
    }
    return Optional.of(Or.of(Lists.map(copies, SourceConditions::folded)));
  }

  private Optional<List<Map<Column, Literal>>> distinctRows(
      PruningInputs.Rows rows, List<Column> read, long most) {
    Set<List<@Nullable Object>> distinct = new LinkedHashSet<>();
    int[] positions = read.stream().mapToInt(rows.columns()::indexOf).toArray();
    long seen = 0;
    for (Batch batch : rows.batches()) {
      cancellation.check();
      for (int row = 0; row < batch.size(); row++) {
        List<@Nullable Object> values = new ArrayList<>(positions.length);
        for (int position : positions) {
          values.add(batch.column(position).getBoxed(row));
        }
        distinct.add(values);
        if (distinct.size() > most || ++seen > MAX_ROWS_SEEN) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(Lists.map(distinct, values -> asLiterals(read, values)));
  }

  private static Map<Column, Literal> asLiterals(
      List<Column> columns, List<@Nullable Object> values) {
    Map<Column, Literal> literals = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      literals.put(columns.get(i), new Literal(values.get(i), columns.get(i).type()));
    }
    return literals;
  }

  private static Expression folded(Expression copy) {
    return copy.transformUp(
        part ->
            Lists.all(part.children(), Literal.class::isInstance)
                ? Constants.valueOf(part).map(Expression.class::cast).orElse(part)
                : part);
  }
}

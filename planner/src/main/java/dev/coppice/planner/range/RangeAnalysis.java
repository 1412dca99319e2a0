package dev.coppice.planner.range;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.RangeRule;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.ValueSpan;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ValueSet;
import dev.coppice.storage.predicate.Verdict;
import dev.coppice.storage.type.Layout;
import dev.coppice.storage.type.SimpleType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says what an expression may be, given what its columns may hold. It is compiled once, asked about
 * any number of files, and may be shared by threads. In doubt it says "maybe".
 */
public final class RangeAnalysis {
  /** Bounds the search of {@link #narrow} at each end. Halving a long takes 64 steps. */
  private static final int MAX_STEPS = 256;

  private final List<Expression> inputs;
  private final RangeNode root;

  /** The conjuncts of a condition that can fail, which each may rule out the rows alone. */
  private final List<RangeNode> parts;

  private final boolean looksForValues;

  public RangeAnalysis(Expression expression) {
    RangeCompiler compiler = new RangeCompiler();
    root = compiler.compile(expression);
    parts =
        expression instanceof And && expression.canThrow()
            ? Lists.map(expression.children(), compiler::compile)
            : List.of();
    inputs = List.copyOf(compiler.inputs());
    looksForValues = compiler.looksForValues();
  }

  /** Analyzes the condition that a value is in a set. */
  public static RangeAnalysis ofMembership(Expression value, ValueSet values) {
    return new RangeAnalysis(Membership.test(value, values));
  }

  /**
   * Whether a condition can't be true when all these columns are NULL. Unlike {@link
   * Predicates#rejectsNulls}, it sees through what gives NULL a value, as in {@code coalesce(x, 0)
   * = 5}.
   */
  public static boolean rejectsNulls(Expression condition, Set<Column> columns) {
    Function<Column, Bounds> padded =
        column -> columns.contains(column) ? Bounds.ONLY_NULLS : Bounds.UNKNOWN;
    return Predicates.rejectsNulls(condition, columns)
        || Lists.any(
            And.conjuncts(condition),
            test ->
                test.readsAny(columns) && new RangeAnalysis(test).verdict(padded) == Verdict.NEVER);
  }

  /**
   * Finds the innermost part of an expression whose results can't be told from a column's bounds,
   * such as {@code lower(name)}. A function of a date is never one, since days are few.
   */
  public static Optional<Expression> obstacleIn(Expression expression) {
    for (Expression child : expression.children()) {
      Optional<Expression> inner = obstacleIn(child);
      if (inner.isPresent()) {
        return inner;
      }
    }
    ScalarFunction function = RangeCompiler.functionOf(expression);
    if (function == null
        || function.body() == Body.IDENTITY
        || expression.columns().isEmpty()
        || dependsOnDays(expression)) {
      return Optional.empty();
    }
    boolean readsStoredText =
        function.parameterTypes().equals(List.of(SimpleType.STRING))
            && RangeCompiler.isInput(expression.children().get(0));
    return function.rangeRule() == RangeRule.NONE
            || (readsStoredText && function.returnType().layout() != Layout.BYTES)
        ? Optional.of(expression)
        : Optional.empty();
  }

  private static boolean dependsOnDays(Expression expression) {
    return Lists.all(
        expression.children(),
        child ->
            child.type() == SimpleType.DATE
                || (!RangeCompiler.isInput(child) && dependsOnDays(child)));
  }

  /**
   * Judges a condition. NEVER means that it, or one of its conjuncts, is neither true nor an error
   * for any row. ALWAYS means that it is true for every row.
   */
  public Verdict verdict(Function<Column, Bounds> columns) {
    return verdictBy(cluesOf(columns));
  }

  /** Bounds the expression's values. They are unknown if it may fail. */
  public Bounds bounds(Function<Column, Bounds> columns) {
    return boundsBy(cluesOf(columns));
  }

  /**
   * Tightens the bounds of one column, which holds integers, dates or timestamps, to the values
   * that may pass a condition or make it fail. The column's given ends must be known. Returns
   * nothing if no row can.
   */
  public Optional<Bounds> narrow(Column column, Function<Column, Bounds> columns) {
    Bounds given = columns.apply(column);
    Predicate<Bounds> mayPass =
        bounds ->
            verdict(other -> other.equals(column) ? bounds : columns.apply(other)) != Verdict.NEVER;
    boolean nulls = given.mayHaveNulls() && mayPass.test(Bounds.ONLY_NULLS);
    if (given.mayHaveValues() && !(given.min() instanceof Long && given.max() instanceof Long)) {
      return mayPass.test(given) ? Optional.of(given) : Optional.empty();
    }
    ValueSpan span = ValueSpan.between(given.min(), given.max());
    Long least = given.mayHaveValues() ? outermost(span, false, mayPass) : null;
    Long greatest =
        least == null ? null : outermost(ValueSpan.between(least, span.last()), true, mayPass);
    if (greatest == null) {
      return nulls ? Optional.of(Bounds.ONLY_NULLS) : Optional.empty();
    }
    return Optional.of(new Bounds(least, greatest, nulls, true));
  }

  /** Halves a span again and again, and returns its first or last value that isn't ruled out. */
  private static @Nullable Long outermost(
      ValueSpan whole, boolean greatest, Predicate<Bounds> mayPass) {
    Deque<ValueSpan> open = new ArrayDeque<>(List.of(whole));
    for (int step = 0; !open.isEmpty(); step++) {
      ValueSpan span = open.pop();
      if (mayPass.test(new Bounds(span.low(), span.high(), false, true))) {
        if (span.isSingle() || step >= MAX_STEPS) {
          return greatest ? span.last() : span.first();
        }
        long middle = span.first() + ((span.last() - span.first()) >>> 1);
        ValueSpan lower = ValueSpan.between(span.first(), middle);
        ValueSpan upper = ValueSpan.between(middle + 1, span.last());
        open.push(greatest ? lower : upper);
        open.push(greatest ? upper : lower);
      }
    }
    return null;
  }

  /** Lists the columns and the fields that clues are asked about, by their numbers. */
  List<Expression> inputs() {
    return inputs;
  }

  /** Whether it may ask its clues for more than bounds. */
  boolean looksForValues() {
    return looksForValues;
  }

  Verdict verdictBy(RangeNode.Clues clues) {
    Verdict verdict = root.outcomes(clues).verdict();
    for (int i = 0; i < parts.size() && verdict == Verdict.MAYBE; i++) {
      verdict = verdict.and(parts.get(i).outcomes(clues).verdict());
    }
    return verdict;
  }

  Bounds boundsBy(RangeNode.Clues clues) {
    return root.outcomes(clues).bounds();
  }

  private RangeNode.Clues cluesOf(Function<Column, Bounds> columns) {
    return input ->
        inputs.get(input) instanceof Column column ? columns.apply(column) : Bounds.UNKNOWN;
  }
}

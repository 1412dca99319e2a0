package dev.coppice.planner.range;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Call;
import dev.coppice.planner.expression.Cast;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.Ranges;
import dev.coppice.storage.predicate.ValueSet;
import dev.coppice.storage.predicate.Verdict;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one input, seen as the set of values that pass it or make it fail. Where the
 * bounds leave it in doubt, that set is looked for in the input's dictionary or bloom filter.
 */
final class PassingValues implements RangeNode, ValueSet {
  private static final int FIRST_TRIED = 16;

  private final Expression condition;
  private final RangeNode byBounds;
  private final Expression input;
  private final int number;
  private final Trial trial;

  /** What to look for, worked out when bounds first leave the condition in doubt. */
  private volatile @Nullable ValueSet wanted;

  PassingValues(Expression condition, RangeNode byBounds, Expression input, int number) {
    this.condition = condition;
    this.byBounds = byBounds;
    this.input = input;
    this.number = number;
    this.trial = new Trial(condition, input);
  }

  /** Plain ranges gain too little: a dictionary nearly always has some value between two others. */
  static boolean isWorthLooking(Expression condition) {
    return condition.anyNode(
        node ->
            node instanceof Call
                || node instanceof Cast
                || node instanceof InList
                || (node instanceof Comparison comparison && comparison.operator().isEquality()));
  }

  @Override
  public Outcomes outcomes(Clues clues) {
    Outcomes rough = byBounds.outcomes(clues);
    return rough.verdict() == Verdict.MAYBE && !clues.mayHold(number, wanted())
        ? Outcomes.ofTruths(false, rough.mayBeFalse(), rough.mayBeNull(), false)
        : rough;
  }

  /** Prefers a set that holds these values to computing the condition for each file. */
  private ValueSet wanted() {
    ValueSet known = wanted;
    if (known == null) {
      List<Object> points = condition.canThrow() ? null : pointsOf(condition);
      if (points != null) {
        Ranges listed = Ranges.of(points);
        known = test(Bounds.ONLY_NULLS) == Verdict.NEVER ? listed : listed.orNull();
      } else {
        known = Objects.requireNonNullElse(setOf(condition), this);
      }
      wanted = known;
    }
    return known;
  }

  @Override
  public Verdict test(Bounds bounds) {
    return byBounds.outcomes(any -> bounds).verdict();
  }

  @Override
  public boolean contains(@Nullable Object value) {
    return hasPassing(trial.results(Collections.singletonList(value)));
  }

  /** Tries more values each time, since the search ends with the first that passes. */
  @Override
  public boolean containsAny(Vector values) {
    for (int from = 0, to; from < values.size(); from = to) {
      to = Math.min(values.size(), 2 * from + FIRST_TRIED);
      if (hasPassing(
          trial.results(
              new Gatherer().gather(values, IntStream.range(from, to).toArray(), to - from)))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasPassing(@Nullable List<@Nullable Object> results) {
    return results == null || results.contains(1L);
  }

  /** Values that can be listed are looked for as {@link Ranges} instead. */
  @Override
  public Optional<List<Object>> points(int limit) {
    return Optional.empty();
  }

  /** Lists values that the input must be among for a condition to be true, or returns null. */
  private @Nullable List<Object> pointsOf(Expression test) {
    if (test instanceof And || test instanceof Or) {
      List<Object> all = new ArrayList<>();
      for (Expression operand : test.children()) {
        List<Object> points = pointsOf(operand);
        if (test instanceof And ? points != null : points == null) {
          return points;
        }
        all.addAll(Objects.requireNonNullElse(points, List.of()));
      }
      return test instanceof Or && all.size() <= MAX_POINTS ? all : null;
    }
    ValueSet set = setOf(test);
    if (set != null) {
      return set.points(MAX_POINTS).orElse(null);
    }
    if (!(test instanceof InList
        || (test instanceof Comparison comparison && comparison.operator().isEquality()))) {
      return null;
    }
    List<Expression> operands = test.children();
    List<Expression> candidates = operands.subList(1, operands.size());
    return isInput(operands.get(0))
            && candidates.size() <= MAX_POINTS
            && Lists.all(candidates, Literal.class::isInstance)
        ? Membership.valuesOf(candidates)
        : null;
  }

  /** Returns the set, if the condition is that the input is in one. */
  private @Nullable ValueSet setOf(Expression test) {
    return test instanceof Call call
            && call.function().body() instanceof Membership membership
            && isInput(call.arguments().get(0))
        ? membership.values()
        : null;
  }

  private boolean isInput(Expression value) {
    return (value instanceof Cast cast && cast.isLossless() && cast.type().isIntegral())
        ? isInput(cast.value())
        : value.equals(input);
  }
}

package dev.coppice.planner.physical;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.InList;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Not;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.JoinLookup;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds ways to avoid testing a join's residual condition on every pair of rows. */
final class JoinLookups {
  /** Each alternative of an OR costs an index. */
  private static final int MAX_ALTERNATIVES = 16;

  private static final int MAX_BOUNDS = 6;

  private final Set<Column> left;
  private final Set<Column> right;

  private JoinLookups(Join join) {
    left = Plans.outputSet(join.left());
    right = Plans.outputSet(join.right());
  }

  /**
   * Returns one lookup, one for each alternative of an OR, or none if nothing would help. Of
   * several ORs, it prefers one whose alternatives can all be hashed.
   */
  static List<JoinLookup> of(Join join, JoinKeys keys) {
    JoinLookups finder = new JoinLookups(join);
    List<Expression> conjuncts = And.conjuncts(keys.residual());
    JoinLookup whole = finder.lookup(conjuncts, List.of(), keys.residual());
    boolean isNarrowed = !keys.keys().isEmpty() || !whole.comparisons().isEmpty();
    List<JoinLookup> best = List.of();
    // The nearest row is the first that one index gives.
    for (int i = 0; i < conjuncts.size() && join.nearest().isEmpty(); i++) {
      List<Expression> alternatives = alternatives(conjuncts.get(i));
      if (finder.isWorthSplitting(alternatives, isNarrowed)) {
        if (Lists.all(alternatives, finder::hasKey)) {
          return finder.split(conjuncts, i, alternatives);
        }
        best = best.isEmpty() ? finder.split(conjuncts, i, alternatives) : best;
      }
    }
    return !best.isEmpty() || whole.comparisons().isEmpty() ? best : List.of(whole);
  }

  private boolean hasKey(Expression alternative) {
    List<Expression> conjuncts = And.conjuncts(alternative);
    return !lookup(conjuncts, oneSidedKeys(conjuncts), alternative).keys().isEmpty();
  }

  private static List<Expression> alternatives(Expression conjunct) {
    List<Expression> operands = conjunct.children();
    if (conjunct instanceof InList in) {
      return Lists.map(
          operands.subList(1, operands.size()), item -> Comparison.equal(in.value(), item));
    }
    return conjunct instanceof Or ? operands : List.of();
  }

  private boolean isWorthSplitting(List<Expression> alternatives, boolean isNarrowed) {
    if (alternatives.size() > MAX_ALTERNATIVES
        || !Lists.all(alternatives, Expression::isDeterministic)) {
      return false;
    }
    boolean gains = false;
    for (Expression alternative : alternatives) {
      List<Expression> conjuncts = And.conjuncts(alternative);
      JoinLookup own = lookup(conjuncts, List.of(), alternative);
      if (own.comparisons().isEmpty() && oneSidedKeys(conjuncts).isEmpty()) {
        return false;
      }
      gains |= !own.keys().isEmpty() || own.bounds().size() > (isNarrowed ? 1 : 0);
    }
    return gains;
  }

  /** A pair belongs to the first alternative that is true of it. */
  private List<JoinLookup> split(
      List<Expression> conjuncts, int position, List<Expression> alternatives) {
    List<JoinLookup> lookups = new ArrayList<>();
    List<Expression> before = new ArrayList<>(conjuncts.subList(0, position));
    List<Expression> after = conjuncts.subList(position + 1, conjuncts.size());
    for (Expression alternative : alternatives) {
      List<Expression> own = And.conjuncts(alternative);
      List<Expression> all = Lists.concat(Lists.concat(before, own), after);
      lookups.add(lookup(all, oneSidedKeys(own), And.of(all)));
      before.add(new Not(Comparison.notDistinct(alternative, Literal.TRUE)));
    }
    return lookups;
  }

  /** In {@code a.k = b.k OR b.k IS NULL}, the second alternative finds just the rows it names. */
  private List<Comparison> oneSidedKeys(List<Expression> conjuncts) {
    List<Comparison> keys = new ArrayList<>();
    for (Expression conjunct : Lists.filter(conjuncts, test -> !test.mayBeHuge())) {
      if (Predicates.isOn(conjunct, left)) {
        keys.add(Comparison.equal(conjunct, Literal.TRUE));
      } else if (Predicates.isOn(conjunct, right)) {
        keys.add(Comparison.equal(Literal.TRUE, conjunct));
      }
    }
    return keys;
  }

  private JoinLookup lookup(
      List<Expression> conjuncts, List<Comparison> moreKeys, Expression residual) {
    List<Comparison> keys = new ArrayList<>(moreKeys);
    List<Comparison> bounds = new ArrayList<>();
    for (int i = 0; i < conjuncts.size(); i++) {
      Comparison test = Predicates.across(conjuncts.get(i), left, right).orElse(null);
      if (test != null && test.operator() != Comparison.Operator.NOT_EQUAL && !test.mayBeHuge()) {
        (test.operator().isEquality() ? keys : bounds).add(guarded(test, conjuncts.subList(0, i)));
      }
    }
    // A distance may be wide, so it comes after any band that is written as one.
    for (int i = 0; i < conjuncts.size(); i++) {
      for (Comparison test : new Distances(left, right).impliedBy(conjuncts.get(i))) {
        bounds.add(guarded(test, conjuncts.subList(0, i)));
      }
    }
    List<Comparison> bands = Lists.filter(bounds, bound -> isInBand(bound, bounds));
    List<Comparison> bestFirst = Lists.distinct(Lists.concat(bands, bounds));
    return new JoinLookup(
        keys, bestFirst.subList(0, Math.min(MAX_BOUNDS, bestFirst.size())), residual);
  }

  private Comparison guarded(Comparison test, List<Expression> earlier) {
    return new Comparison(
        test.operator(),
        guarded(test.left(), earlier, left),
        guarded(test.right(), earlier, right));
  }

  /** Rows that fail are slow, so a value that can fail keeps the guards on its own side. */
  private static Expression guarded(Expression value, List<Expression> earlier, Set<Column> side) {
    List<Expression> guards =
        Lists.filter(
            earlier,
            test -> Predicates.isOn(test, side) && test.isDeterministic() && !test.mayBeHuge());
    return guards.isEmpty() || !value.canThrow()
        ? value
        : Case.ifThenElse(And.of(guards), value, Literal.nullOf(value.type()));
  }

  private static boolean isInBand(Comparison bound, List<Comparison> bounds) {
    return Lists.any(
        bounds,
        other ->
            other.operator().isUpperBound() != bound.operator().isUpperBound()
                && other.readsAny(bound.columns()));
  }
}

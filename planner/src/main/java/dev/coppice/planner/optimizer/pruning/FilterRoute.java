package dev.coppice.planner.optimizer.pruning;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.optimizer.filter.PushFilterThroughKeys;
import dev.coppice.planner.optimizer.rule.Inlining;
import dev.coppice.planner.plan.DynamicFilter;
import dev.coppice.planner.plan.Expand;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Join;
import dev.coppice.planner.plan.Limit;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.plan.RuntimePruning;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.Unary;
import dev.coppice.planner.plan.Union;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Carries a dynamic filter from a join's side down to every scan that it may legally thin. */
final class FilterRoute {
  /**
   * Whether something on the way can fail, and so must not be given padded rows that it would
   * otherwise never see.
   */
  private final boolean belowFallible;

  FilterRoute(boolean belowFallible) {
    this.belowFallible = belowFallible;
  }

  /** Any subset of the comparisons is a weaker filter, so each node passes on those that it can. */
  Plan send(Plan plan, DynamicFilter filter) {
    if (plan instanceof Scan scan) {
      return arrive(scan, filter);
    }
    if (!belowFallible && Lists.any(plan.expressions(), Expression::canThrow)) {
      return new FilterRoute(true).send(plan, filter);
    }
    if (plan instanceof Limit || !Plans.isDeterministic(plan)) {
      return explain(
          plan,
          Lists.map(filter.comparisons(), Comparison::left),
          plan instanceof Limit
              ? "a LIMIT stands between this table and the join, so the join can't prune it"
              : "a non-deterministic function stands between this table and the join, so the join can't prune it");
    }
    if (plan instanceof Project project) {
      Map<Column, Expression> aliases = project.definitions();
      return plan.mapChildren(
          input ->
              sendRestated(input, filter, aliases, value -> Inlining.staysSmall(value, aliases)));
    }
    if (plan instanceof Expand expand) {
      Map<Column, Expression> common = expand.sameInEverySet();
      return plan.mapChildren(
          input -> sendRestated(input, filter, common, value -> value.readsOnly(common.keySet())));
    }
    if (plan instanceof Union union) {
      return plan.mapChildren(
          branch -> sendRestated(branch, filter, union.sourcesIn(branch), value -> true));
    }
    if (plan instanceof Join join) {
      return plan.mapChildren(side -> sendIntoSide(join, side, filter));
    }
    if (!(plan instanceof Unary unary)) {
      return plan;
    }
    Set<Column> passed =
        plan instanceof Filter
            ? Plans.outputSet(unary.input())
            : PushFilterThroughKeys.independentColumns(plan);
    return plan.mapChildren(
        input -> sendRestated(input, filter, Map.of(), value -> value.readsOnly(passed)));
  }

  /** Leaves a note on the partitioned scans whose keys these values read. */
  static Plan explain(Plan plan, List<Expression> values, String note) {
    return plan.transformUp(
        Scan.class,
        scan -> {
          RuntimePruning noted =
              Lists.any(values, value -> value.readsAny(scan.keyColumns()))
                  ? scan.pruning().withNote(note)
                  : scan.pruning();
          return noted == scan.pruning() ? scan : scan.withPruning(noted);
        });
  }

  private static Plan arrive(Scan scan, DynamicFilter filter) {
    List<DynamicFilter> filters = scan.pruning().filters();
    boolean known = Lists.any(filters, other -> other.sourceId() == filter.sourceId());
    return known
        ? scan
        : scan.withPruning(scan.pruning().withFilters(Lists.append(filters, filter)));
  }

  private Plan sendIntoSide(Join join, Plan side, DynamicFilter filter) {
    boolean isLeft = side == join.left();
    Set<Column> columns = Plans.outputSet(side);
    boolean isKept = isLeft ? join.type().keepsUnmatchedLeft() : join.type().keepsUnmatchedRight();
    Map<Column, Expression> equals =
        isKept ? Map.of() : equalValues(join, isLeft ? join.right() : join.left(), columns);
    // Thinning a side that is padded makes padded rows of what it had matched, which the filter's
    // join must then reject.
    boolean isPadded =
        isLeft ? join.type().keepsUnmatchedRight() : join.type().keepsUnmatchedLeft();
    if (isPadded && belowFallible) {
      return side;
    }
    List<Comparison> passed = new ArrayList<>();
    for (Comparison test : filter.comparisons()) {
      Expression value = test.left().substitute(equals);
      boolean safe =
          !isPadded || !test.left().readsAny(columns) || Predicates.becomesNull(test, columns);
      if (safe && Predicates.isOn(value, columns)) {
        passed.add(new Comparison(test.operator(), value, test.right()));
      }
    }
    return sendIfAny(side, filter, passed);
  }

  /**
   * Maps columns of the other side to the values on this side that the join makes equal to them.
   */
  private static Map<Column, Expression> equalValues(Join join, Plan other, Set<Column> columns) {
    Set<Column> otherColumns = Plans.outputSet(other);
    Map<Column, Expression> equals = new HashMap<>();
    for (Expression conjunct : And.conjuncts(join.condition())) {
      Comparison test = Predicates.across(conjunct, otherColumns, columns).orElse(null);
      if (test != null
          && test.operator().isEquality()
          && test.left() instanceof Column column
          && Predicates.equalMeansSame(column.type())) {
        equals.putIfAbsent(column, test.right());
      }
    }
    return equals;
  }

  private Plan sendRestated(
      Plan input,
      DynamicFilter filter,
      Map<Column, ? extends Expression> sources,
      Predicate<Expression> passes) {
    List<Comparison> passed = new ArrayList<>();
    for (Comparison test : filter.comparisons()) {
      if (passes.test(test.left())) {
        passed.add(new Comparison(test.operator(), test.left().substitute(sources), test.right()));
      }
    }
    return sendIfAny(input, filter, passed);
  }

  private Plan sendIfAny(Plan plan, DynamicFilter filter, List<Comparison> comparisons) {
    return comparisons.isEmpty()
        ? plan
        : send(plan, new DynamicFilter(filter.sourceId(), filter.source(), comparisons));
  }
}

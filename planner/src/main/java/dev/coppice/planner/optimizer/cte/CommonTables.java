package dev.coppice.planner.optimizer.cte;

import dev.coppice.planner.expression.And;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.expression.Or;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Cte;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Materialize;
import dev.coppice.planner.plan.MaterializedScan;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.PlanCopier;
import dev.coppice.planner.plan.Scan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/** Replaces the uses of WITH queries with scans of rows that are computed once. */
final class CommonTables {
  private CommonTables() {}

  /**
   * Shares each query with several uses that the test, given the whole plan and those uses,
   * accepts.
   */
  static Plan share(Plan plan, RuleContext context, BiPredicate<Plan, List<Cte>> worthSharing) {
    Map<Integer, List<Cte>> usesById = new LinkedHashMap<>();
    plan.collect(Cte.class)
        .forEach(use -> usesById.computeIfAbsent(use.id(), id -> new ArrayList<>()).add(use));
    // A query is larger than any that it uses. Sharing it first leaves those with fewer uses.
    return usesById.values().stream()
        .filter(uses -> uses.size() > 1 && worthSharing.test(plan, uses))
        .max(Comparator.comparingInt(uses -> uses.get(0).collect(Plan.class).size()))
        .map(uses -> share(materialize(plan, uses, context), context, worthSharing))
        .orElse(plan);
  }

  private static Plan materialize(Plan plan, List<Cte> uses, RuleContext context) {
    Cte first = uses.get(0);
    int id = context.ids().next();
    Plan definition = PlanCopier.copy(first.input(), context.ids());
    uses.forEach(
        use -> use.collect(Scan.class).forEach(scan -> context.mergedScans().add(scan.id())));
    return placeAbove(
        plan,
        first.id(),
        body ->
            new Materialize(
                id,
                first.name(),
                filterForAllUses(definition, body, uses),
                body.transformDown(
                    Cte.class,
                    use ->
                        use.id() == first.id()
                            ? new MaterializedScan(
                                id, use.name(), definition.output(), use.output())
                            : use)));
  }

  /** Goes inside the definitions that don't use this query, since it may use them. */
  private static Plan placeAbove(Plan plan, int cteId, UnaryOperator<Plan> materialize) {
    if (plan instanceof Materialize outer
        && !outer.definition().anyNode(node -> node instanceof Cte use && use.id() == cteId)) {
      return outer.withChildren(
          List.of(outer.definition(), placeAbove(outer.body(), cteId, materialize)));
    }
    return materialize.apply(plan);
  }

  /** Keeps only the rows that the filter above some use wants. */
  private static Plan filterForAllUses(Plan definition, Plan body, List<Cte> uses) {
    List<Expression> wanted = new ArrayList<>();
    for (Filter filter : body.collect(Filter.class)) {
      if (filter.input() instanceof Cte use && use.id() == uses.get(0).id()) {
        Map<Column, Column> sources = Column.byPosition(use.output(), definition.output());
        wanted.add(
            And.of(Predicates.implied(filter.condition(), sources.keySet())).substitute(sources));
      }
    }
    return wanted.size() < uses.size() || wanted.contains(Literal.TRUE)
        ? definition
        : new Filter(definition, Or.of(wanted));
  }
}

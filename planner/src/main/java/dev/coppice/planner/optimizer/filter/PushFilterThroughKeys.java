package dev.coppice.planner.optimizer.filter;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.optimizer.rule.NodeRule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.plan.Explode;
import dev.coppice.planner.plan.Filter;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Sort;
import dev.coppice.planner.plan.Unary;
import dev.coppice.planner.plan.Window;
import dev.coppice.planner.tree.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves a filter beneath a node that treats each value of the filter's columns apart: grouping
 * keys, a window's partition keys, or whatever a sort or an explode passes on.
 *
 * <pre>
 * Filter k = 1 AND total > 5          Filter total > 5
 * +- Aggregate by k              =>   +- Aggregate by k
 *                                        +- Filter k = 1
 * </pre>
 *
 * Nothing passes an aggregate without keys, which gives a row even for no input.
 */
public final class PushFilterThroughKeys extends NodeRule<Filter> {
  public PushFilterThroughKeys() {
    super(Filter.class);
  }

  @Override
  protected Plan rewrite(Filter filter, RuleContext context) {
    Set<Column> keys = independentColumns(filter.input());
    if (keys.isEmpty()) {
      return filter;
    }
    Unary node = (Unary) filter.input();
    Predicate<Expression> fits = conjunct -> conjunct.readsOnly(keys);
    Conjuncts conjuncts =
        node instanceof Explode
            ? Conjuncts.ontoMoreRows(filter.condition(), fits)
            : Conjuncts.ontoSameRows(filter.condition(), fits);
    return conjuncts.move(filter, moving -> node.withInput(Conjuncts.addTo(node.input(), moving)));
  }

  /** Returns the columns on which filtering a node's input is the same as filtering its output. */
  public static Set<Column> independentColumns(Plan node) {
    List<Column> columns = List.of();
    if (node instanceof Aggregate aggregate) {
      columns = Lists.filter(aggregate.keys(), key -> Predicates.equalMeansSame(key.type()));
    } else if (node instanceof Window window) {
      columns = Lists.filter(window.partition(), key -> Predicates.equalMeansSame(key.type()));
    } else if (node instanceof Sort || node instanceof Explode) {
      columns = ((Unary) node).input().output();
    }
    return columns.isEmpty() || !Plans.isDeterministic(node) ? Set.of() : new HashSet<>(columns);
  }
}

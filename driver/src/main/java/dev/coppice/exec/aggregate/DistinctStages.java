package dev.coppice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.coppice.planner.aggregate.AggregateCall;
import dev.coppice.planner.aggregate.Stages;
import dev.coppice.planner.expression.Case;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.plan.Binding;
import dev.coppice.planner.plan.Expand;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns an aggregate with DISTINCT calls into two plain ones, which run in parallel and spill like
 * any other. The first groups by the distinct arguments as well, and carries the other calls as
 * states; the second sees each value once.
 *
 * <pre>
 * Aggregate k: count(DISTINCT x), sum(y)       Aggregate k: count(x), merge(s)
 *                                         =>   +- Aggregate k, x: s = state of sum(y)
 * </pre>
 *
 * When the calls differ in their arguments or filters, each row is first repeated for each of them,
 * with a tag that says which it is for.
 */
public final class DistinctStages {
  /** What a DISTINCT call sees. */
  private record Feed(List<Expression> arguments, Expression filter) {}

  private static final int PLAIN_TAG = -1;

  private final Aggregate aggregate;
  private final Map<Feed, List<Column>> feeds = new LinkedHashMap<>();

  /** Counts down from below the ids of the plan's own columns. */
  private int lastId = Integer.MIN_VALUE / 2;

  private DistinctStages(Aggregate aggregate) {
    this.aggregate = aggregate;
  }

  /**
   * Returns a plan with the same output, over the same input object; the same plan if it is plain.
   */
  public static Aggregate rewrite(Aggregate aggregate) {
    return Lists.any(aggregate.calls(), call -> needsDistinctRows(call.value()))
        ? new DistinctStages(aggregate).rewrite()
        : aggregate;
  }

  private static boolean needsDistinctRows(AggregateCall call) {
    // collect_set would be right without, but would hold every repeat until the end.
    return call.function().ignoresDuplicates() ? call.function().keepsValues() : call.distinct();
  }

  private Aggregate rewrite() {
    List<Column> values = new ArrayList<>();
    for (Binding<AggregateCall> binding : aggregate.calls()) {
      Feed feed = feedOf(binding.value());
      if (needsDistinctRows(binding.value()) && !feeds.containsKey(feed)) {
        List<Column> columns = Lists.map(feed.arguments(), argument -> newColumn(argument.type()));
        feeds.put(feed, columns);
        values.addAll(columns);
      }
    }
    List<Feed> order = new ArrayList<>(feeds.keySet());
    Column tag = newColumn(SimpleType.INT);
    boolean repeats = order.size() > 1;
    List<Binding<AggregateCall>> first = new ArrayList<>();
    List<Binding<AggregateCall>> second = new ArrayList<>();
    for (Binding<AggregateCall> binding : aggregate.calls()) {
      AggregateCall call = binding.value();
      AggregateCall last;
      if (needsDistinctRows(call)) {
        Feed feed = feedOf(call);
        Expression mine = repeats || isFiltered(feed) ? is(tag, order.indexOf(feed)) : Literal.TRUE;
        last = new AggregateCall(call.function(), List.copyOf(columnsOf(feed)), false, mine);
      } else {
        Column state = newColumn(call.function().stateType());
        Expression filter = repeats ? onlyIf(is(tag, PLAIN_TAG), call.filter()) : call.filter();
        first.add(new Binding<>(state, Stages.first(call, filter)));
        last = Stages.last(call, state);
      }
      second.add(new Binding<>(binding.column(), last));
    }
    List<List<Expression>> sets = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      sets.add(setFor(order.get(i), i));
    }
    if (repeats && !first.isEmpty()) {
      sets.add(setFor(null, PLAIN_TAG));
    }
    values.add(tag);
    Plan expanded = new Expand(aggregate.input(), values, sets);
    Plan distinct = new Aggregate(expanded, Lists.concat(aggregate.keys(), values), first);
    return new Aggregate(distinct, aggregate.keys(), second);
  }

  /** Computes one feed's arguments, NULL for all the others, and the tag. */
  private List<Expression> setFor(@Nullable Feed wanted, int tag) {
    List<Expression> set = new ArrayList<>();
    for (Feed feed : feeds.keySet()) {
      for (Expression argument : feed.arguments()) {
        set.add(feed == wanted ? onlyIf(feed.filter(), argument) : Literal.nullOf(argument.type()));
      }
    }
    set.add(onlyIf(wanted == null ? Literal.TRUE : wanted.filter(), Literal.ofInt(tag)));
    return set;
  }

  private List<Column> columnsOf(Feed feed) {
    return requireNonNull(feeds.get(feed));
  }

  private static Feed feedOf(AggregateCall call) {
    return new Feed(call.arguments(), call.filter());
  }

  private static boolean isFiltered(Feed feed) {
    return !feed.filter().equals(Literal.TRUE);
  }

  private static Expression is(Column tag, int value) {
    return Comparison.equal(tag, Literal.ofInt(value));
  }

  private static Expression onlyIf(Expression condition, Expression value) {
    return condition.equals(Literal.TRUE)
        ? value
        : Case.ifThenElse(condition, value, Literal.nullOf(value.type()));
  }

  private Column newColumn(DataType type) {
    return new Column(--lastId, "distinct", type);
  }
}

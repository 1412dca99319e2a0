package dev.coppice.exec.aggregate;

import dev.coppice.planner.aggregate.AggregateCall;
import dev.coppice.planner.aggregate.Stages;
import dev.coppice.planner.expression.Column;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.plan.Binding;
import dev.coppice.planner.plan.Expand;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Aggregates by all the keys of a ROLLUP or the like first, so that groups are repeated for each
 * set, rather than rows.
 *
 * <pre>
 * Aggregate a', b': sum(x)        Aggregate a', b': merge(s)
 * +- Expand a', b'           =>   +- Expand a', b'
 *                                    +- Aggregate a, b: s = state of sum(x)
 * </pre>
 */
public record GroupingSetStages(Aggregate finest, Expand expand, Aggregate merged) {
  /** Returns nothing unless every call gives the same states whichever set a row is in. */
  public static Optional<GroupingSetStages> of(Aggregate aggregate) {
    if (!(aggregate.input() instanceof Expand expand)
        || !Plans.isDeterministic(aggregate)
        || !Plans.isDeterministic(expand)
        || Lists.any(aggregate.expressions(), value -> value.readsAny(expand.columns()))
        || Lists.any(
            aggregate.calls(),
            call -> call.value().distinct() || call.value().function().keepsValues())) {
      return Optional.empty();
    }
    Set<Column> keys = Plans.references(expand);
    keys.addAll(Lists.filter(aggregate.keys(), key -> !expand.columns().contains(key)));
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    List<Binding<AggregateCall>> first = new ArrayList<>();
    List<Binding<AggregateCall>> last = new ArrayList<>();
    for (Binding<AggregateCall> binding : aggregate.calls()) {
      AggregateCall call = binding.value();
      Column state = new Column(-binding.column().id(), "state", call.function().stateType());
      first.add(new Binding<>(state, Stages.first(call, call.filter())));
      last.add(new Binding<>(binding.column(), Stages.last(call, state)));
    }
    Aggregate finest = new Aggregate(expand.input(), List.copyOf(keys), first);
    Expand repeated = new Expand(finest, expand.columns(), expand.sets());
    return Optional.of(
        new GroupingSetStages(finest, repeated, new Aggregate(repeated, aggregate.keys(), last)));
  }
}

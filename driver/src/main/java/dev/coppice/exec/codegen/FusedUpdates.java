package dev.coppice.exec.codegen;

import dev.coppice.planner.aggregate.Accumulator;
import dev.coppice.planner.aggregate.AggregateCall;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Literal;
import dev.coppice.planner.plan.Aggregate;
import dev.coppice.planner.plan.Binding;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.vector.Batch;
import java.util.List;

/**
 * Computes the arguments of an aggregate's counts, sums and averages, and adds them to their
 * groups, in one pass.
 */
public final class FusedUpdates {
  private final List<Expression> arguments;
  private final List<Integer> calls;
  private final LoopRunner runner;

  public FusedUpdates(Aggregate aggregate, Codegen mode) {
    List<AggregateCall> all = Lists.map(aggregate.calls(), Binding::value);
    List<Expression> values =
        Lists.map(all, call -> call.arguments().isEmpty() ? Literal.TRUE : call.arguments().get(0));
    List<List<Integer>> loops =
        Fusion.loops(
            values,
            call -> Fusion.fits(values.get(call), mode) && takesSingleValues(all.get(call)));
    boolean pays =
        !loops.isEmpty()
            && !aggregate.keys().isEmpty()
            && (mode == Codegen.ALWAYS || loops.get(0).size() > 1);
    calls = pays ? loops.get(0) : List.of();
    arguments = Lists.map(calls, values::get);
    runner =
        new LoopRunner(
            () -> LoopSource.updates(arguments), arguments, aggregate.input().output(), mode);
  }

  private static boolean takesSingleValues(AggregateCall call) {
    Accumulator accumulator = call.function().newAccumulator();
    return call.arguments().size() <= 1
        && !call.distinct()
        && call.filter().equals(Literal.TRUE)
        && (accumulator instanceof Accumulator.OfLongs
            || accumulator instanceof Accumulator.OfDoubles);
  }

  /** Whether the call at this position is one of the loop's. */
  public boolean updates(int call) {
    return calls.contains(call);
  }

  /** Returns how many rows, from the first, it added. The caller adds the rest. */
  public int apply(Batch input, int[] groups, Accumulator[] accumulators) {
    Loop loop = calls.isEmpty() ? null : runner.load(input, 0);
    if (loop == null) {
      return 0;
    }
    loop.rows = groups;
    loop.targets = Lists.map(calls, call -> accumulators[call]).toArray();
    return runner.run(loop, input.size());
  }

  List<LoopSource> sources() {
    return calls.isEmpty() ? List.of() : List.of(LoopSource.updates(arguments));
  }
}

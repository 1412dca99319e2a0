package dev.coppice.planner.range;

import static java.util.Objects.requireNonNull;

import dev.coppice.planner.function.RangeRule;
import dev.coppice.planner.function.Row;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.ValueSpan;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A function or a cast: by its rule, or else by trying it on each of a few arguments. */
record CallRange(ScalarFunction function, List<RangeNode> arguments) implements RangeNode {
  private static final int MAX_TRIED = 64;

  /** Bounds the work on one set of rows, whatever a rule asks for. */
  private static final int MAX_CALLS = 2048;

  /** Stands for NULL as the argument of a function that sees it. */
  private static final Object NULL = new Object();

  @Override
  public Outcomes outcomes(Clues clues) {
    return new Attempt().on(clues);
  }

  /** The work on one set of rows. */
  private final class Attempt implements RangeRule.Corners {
    private final List<ValueSpan> results = new ArrayList<>();
    private boolean mayBeNull;
    private boolean mayFail;
    private int calls;

    Outcomes on(Clues clues) {
      List<List<ValueSpan>> choices = new ArrayList<>();
      boolean seesNulls = function.has(Trait.SEES_NULLS);
      for (RangeNode argument : arguments) {
        Outcomes outcomes = argument.outcomes(clues);
        choices.add(choices(outcomes, seesNulls));
        mayBeNull |= outcomes.mayBeNull() && !seesNulls;
        mayFail |= outcomes.mayFail();
      }
      if (tryEach(choices)) {
        return Outcomes.merging(results, mayBeNull, mayFail);
      }
      return Outcomes.anything(function.returnType(), mayFail || function.has(Trait.MAY_FAIL));
    }

    private boolean tryEach(List<List<ValueSpan>> choices) {
      try {
        return Combinations.all(choices, Outcomes.MAX_SPANS, this::addResults);
      } catch (CoppiceException | ArithmeticException | DateTimeException e) {
        return false;
      }
    }

    private boolean addResults(List<ValueSpan> box) {
      if (Lists.any(box, span -> span.low() == null || span.high() == null)) {
        return false;
      }
      List<ValueSpan> ruled =
          Lists.all(box, ValueSpan::isSingle) ? null : function.rangeRule().apply(box, this);
      if (ruled == null) {
        return Lists.all(box, span -> span.count() <= MAX_TRIED)
            && Combinations.all(Lists.map(box, CallRange::members), MAX_TRIED, this::addResult);
      }
      results.addAll(ruled);
      // Zero times infinity is NaN, and the zero need not be at a corner.
      if (function.returnType().isFloating() && Lists.any(box, CallRange::isInfinite)) {
        results.add(ValueSpan.of(Double.NaN));
      }
      return true;
    }

    private boolean addResult(List<Object> values) {
      Object result = call(values);
      if (result == null) {
        mayBeNull = true;
      } else {
        results.add(Outcomes.spanOf(result));
      }
      return calls < MAX_CALLS;
    }

    @Override
    public @Nullable ValueSpan of(List<ValueSpan> box) {
      List<ValueSpan> found = new ArrayList<>();
      boolean isGivenNaN = Lists.any(box, span -> isNaN(span.low()));
      boolean isSound =
          Combinations.all(
              Lists.map(box, CallRange::ends),
              MAX_TRIED,
              corner -> {
                Object result = call(corner);
                return result != null
                    && (isGivenNaN || !isNaN(result))
                    && found.add(Outcomes.spanOf(result))
                    && calls < MAX_CALLS;
              });
      return isSound ? Outcomes.hull(found) : null;
    }

    private @Nullable Object call(List<Object> values) {
      List<DataType> types = function.parameterTypes();
      Vector[] vectors = new Vector[values.size()];
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] =
            ConstantVector.of(types.get(i), values.get(i) == NULL ? null : values.get(i), 1);
      }
      calls++;
      VectorBuilder out = VectorBuilder.of(function.returnType());
      function.body().write(new Row(types, vectors), out);
      return out.build().getBoxed(0);
    }
  }

  /** NaN is the greatest value, but no function treats it so, so it gets a span of its own. */
  private static List<ValueSpan> choices(Outcomes argument, boolean seesNulls) {
    List<ValueSpan> choices = new ArrayList<>();
    for (ValueSpan span : argument.spans()) {
      if (isNaN(span.high()) && !isNaN(span.low())) {
        choices.add(ValueSpan.between(span.low(), Double.POSITIVE_INFINITY));
        choices.add(ValueSpan.of(Double.NaN));
      } else {
        choices.add(span);
      }
    }
    if (seesNulls && argument.mayBeNull()) {
      choices.add(ValueSpan.of(NULL));
    }
    return choices;
  }

  private static List<Object> ends(ValueSpan span) {
    Object low = requireNonNull(span.low());
    return span.isSingle() ? List.of(low) : List.of(low, requireNonNull(span.high()));
  }

  private static List<Object> members(ValueSpan span) {
    return span.isSingle()
        ? ends(span)
        : LongStream.rangeClosed(span.first(), span.last())
            .<Object>mapToObj(Long::valueOf)
            .toList();
  }

  private static boolean isNaN(@Nullable Object value) {
    return value instanceof Double number && number.isNaN();
  }

  private static boolean isInfinite(ValueSpan span) {
    return (span.low() instanceof Double low && low.isInfinite())
        || (span.high() instanceof Double high && high.isInfinite());
  }
}

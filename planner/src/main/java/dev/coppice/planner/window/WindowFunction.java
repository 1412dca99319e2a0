package dev.coppice.planner.window;

import dev.coppice.planner.aggregate.AggregateFunction;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import java.util.Locale;

/** A ranking, a look at another row, or an aggregate over a frame. */
public sealed interface WindowFunction {
  String name();

  DataType returnType();

  /** A row's place in its partition. Only {@code ntile} has buckets. */
  record Ranking(Kind kind, long buckets) implements WindowFunction {
    /** The ways to state a place. */
    public enum Kind {
      ROW_NUMBER,
      RANK,
      DENSE_RANK,
      PERCENT_RANK,
      CUME_DIST,
      NTILE
    }

    @Override
    public String name() {
      return kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public DataType returnType() {
      return kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST
          ? SimpleType.DOUBLE
          : SimpleType.INT;
    }
  }

  /** The first argument so many rows later, or else the second argument in this row. */
  record Shift(String name, DataType returnType, long rows) implements WindowFunction {}

  /** The argument in a row of the frame: 1 is the first row, and -1 the last. */
  record FrameValue(String name, DataType returnType, long place) implements WindowFunction {}

  /** An aggregate of the rows of the frame. */
  record FrameAggregate(AggregateFunction function) implements WindowFunction {
    @Override
    public String name() {
      return function.name();
    }

    @Override
    public DataType returnType() {
      return function.returnType();
    }
  }
}

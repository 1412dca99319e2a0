package dev.coppice.planner.eval;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Computes an expression of one column once for each entry of that column's dictionary. */
final class DictionaryEvaluator implements Evaluator {
  private final int column;
  private final Evaluator expression;
  private final DataType type;

  private @Nullable FlatVector dictionary;
  private long rowsSeen;
  private boolean tried;
  private @Nullable FlatVector results;
  private boolean addsNulls;

  /** {@code expression} reads batches of just that column. */
  DictionaryEvaluator(int column, Evaluator expression, DataType type) {
    this.column = column;
    this.expression = expression;
    this.type = type;
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector values = input.column(column);
    if (values instanceof DictionaryVector coded) {
      FlatVector known = resultsFor(coded);
      if (known != null) {
        boolean mayHaveNulls = addsNulls || (coded.mayHaveNulls() && known.mayHaveNulls());
        return new DictionaryVector(input.size(), known, coded.ids(), mayHaveNulls);
      }
    }
    return expression.evaluate(new Batch(input.size(), values));
  }

  private @Nullable FlatVector resultsFor(DictionaryVector coded) {
    FlatVector entries = coded.flat();
    if (entries != dictionary) {
      dictionary = entries;
      rowsSeen = 0;
      tried = false;
      results = null;
    }
    rowsSeen += coded.size();
    if (!tried && rowsSeen * 2 > entries.size()) {
      tried = true;
      results = evaluateEntries(entries);
    }
    return results;
  }

  private @Nullable FlatVector evaluateEntries(FlatVector entries) {
    // A copy, because a dictionary must keep its values for as long as anyone remembers it.
    VectorBuilder copy = VectorBuilder.of(type);
    try {
      copy.appendAll(expression.evaluate(new Batch(entries.size(), entries)));
    } catch (CoppiceException e) {
      // The entry at fault may be one that no row uses, so let the rows decide.
      return null;
    }
    FlatVector computed = copy.build();
    addsNulls = hasMoreNulls(computed, entries);
    return computed;
  }

  private static boolean hasMoreNulls(FlatVector computed, FlatVector entries) {
    boolean[] after = computed.nulls();
    boolean[] before = entries.nulls();
    int size = entries.size();
    return after != null && (before == null || !Arrays.equals(after, 0, size, before, 0, size));
  }
}

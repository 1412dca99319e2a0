package dev.coppice.planner.eval;

import dev.coppice.planner.function.Row;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A function's result for each combination of its arguments, where those are few, as the days of
 * some years or the pairs from two small dictionaries are. It lasts while the domains stay.
 */
final class ResultTable {
  private static final int MOST_ENTRIES = 1 << 14;

  /** A table is made once it has at most one entry for so many rows that it could have served. */
  private static final int ROWS_PER_ENTRY = 4;

  private final ScalarFunction function;
  private final Scratch codes = new Scratch();
  private final @Nullable Domain[] known;
  private long rowsUnserved;
  private boolean tried;
  private @Nullable FlatVector results;
  private boolean addsNulls;

  ResultTable(ScalarFunction function, int arguments) {
    this.function = function;
    known = new Domain[arguments];
  }

  /** Returns null if the rows have to be computed one by one. */
  @Nullable Vector lookUp(Vector[] arguments, Domain[] domains, int size) {
    long entries = 1;
    boolean mayHaveNulls = false;
    Domain[] used = new Domain[domains.length];
    for (int i = 0; i < used.length; i++) {
      Domain before = known[i];
      used[i] =
          before == null || before.size() > MOST_ENTRIES ? domains[i] : before.with(domains[i]);
      if (used[i] != before) {
        known[i] = used[i];
        tried = false;
        results = null;
      }
      entries = Math.min(entries * used[i].size(), MOST_ENTRIES + 1);
      mayHaveNulls |= arguments[i].mayHaveNulls();
    }
    rowsUnserved += results == null ? size : 0;
    if (!tried && entries <= Math.min(MOST_ENTRIES, rowsUnserved / ROWS_PER_ENTRY)) {
      tried = true;
      rowsUnserved = 0;
      results = compute(arguments, used, (int) entries);
    }
    FlatVector table = results;
    if (table == null) {
      return null;
    }
    int[] ids = codes.ints(size);
    Arrays.fill(ids, 0, size, 0);
    for (int i = 0; i < used.length; i++) {
      used[i].appendDigits(arguments[i], ids);
    }
    return new DictionaryVector(
        size, table, ids, addsNulls || (mayHaveNulls && table.mayHaveNulls()));
  }

  private @Nullable FlatVector compute(Vector[] arguments, Domain[] domains, int entries) {
    Vector[] combinations = new Vector[arguments.length];
    for (int i = 0, stride = entries; i < combinations.length; i++) {
      stride /= domains[i].size();
      int[] numbers = new int[entries];
      for (int entry = 0; entry < entries; entry++) {
        numbers[entry] = entry / stride % domains[i].size();
      }
      combinations[i] = domains[i].values(arguments[i], numbers);
    }
    // A copy, because the results may refer to the arguments' bytes.
    VectorBuilder copy = VectorBuilder.of(function.returnType());
    try {
      FlatVector computed = new FunctionKernel(function).apply(combinations, entries);
      for (int entry = 0; entry < entries; entry++) {
        BatchTooWide.check(copy);
        copy.append(computed, entry);
      }
    } catch (CoppiceException e) {
      // The combination at fault may be one that no row has, so let the rows decide.
      return null;
    }
    FlatVector table = copy.build();
    Row row = new Row(function.parameterTypes(), combinations);
    addsNulls = false;
    for (int entry = 0; entry < entries; entry++) {
      addsNulls |= table.isNull(entry) && !row.moveTo(entry).hasNull();
    }
    return table;
  }
}

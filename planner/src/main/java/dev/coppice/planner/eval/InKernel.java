package dev.coppice.planner.eval;

import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Looks values up among constants, in a time that doesn't grow with their number. */
final class InKernel implements Kernel {
  private final List<Object> candidates = new ArrayList<>();
  private final boolean hasNull;
  private final Scratch operand = new Scratch();
  private final Scratch result = new Scratch();

  // Each is built when a vector first needs it.
  private @Nullable LongSet longs;
  private @Nullable BytesSet strings;
  private @Nullable Set<Object> others;

  InKernel(List<@Nullable Object> values) {
    for (Object value : values) {
      if (value != null) {
        candidates.add(value);
      }
    }
    hasNull = candidates.size() < values.size();
  }

  @Override
  public FlatVector apply(Vector[] arguments, int size) {
    FlatVector values = operand.flatten(arguments[0]);
    long[] found = result.longs(size);
    if (values instanceof LongVector vector) {
      longs().probe(vector.values(), found, size);
    } else if (values instanceof DoubleVector vector) {
      longs().probe(ComparisonKernel.orderKeys(vector.values(), size, operand), found, size);
    } else if (values instanceof BytesVector vector) {
      strings = strings == null ? new BytesSet(candidates) : strings;
      strings.probe(vector, found, size);
    } else {
      for (int row = 0; row < size; row++) {
        found[row] = !values.isNull(row) && others().contains(values.getBoxed(row)) ? 1 : 0;
      }
    }
    if (!hasNull) {
      return new LongVector(size, found, values.nulls());
    }
    boolean[] nulls = result.nulls(size);
    for (int row = 0; row < size; row++) {
      nulls[row] = found[row] == 0 || values.isNull(row);
    }
    return new LongVector(size, found, nulls);
  }

  private LongSet longs() {
    if (longs == null) {
      long[] keys = new long[candidates.size()];
      int count = 0;
      for (Object candidate : candidates) {
        if (candidate instanceof Long number) {
          keys[count++] = number;
        } else if (candidate instanceof Double number) {
          keys[count++] = VectorOrder.sortable(number);
        }
      }
      longs = LongSet.of(Arrays.copyOf(keys, count));
    }
    return longs;
  }

  private Set<Object> others() {
    if (others == null) {
      others = new TreeSet<>(Boxed::compare);
      others.addAll(candidates);
    }
    return others;
  }
}

package dev.coppice.planner.eval;

import static dev.coppice.storage.type.SimpleType.BOOLEAN;
import static dev.coppice.storage.type.SimpleType.DATE;
import static dev.coppice.storage.type.SimpleType.FLOAT;
import static dev.coppice.storage.type.SimpleType.INT;
import static dev.coppice.storage.type.SimpleType.TIME;
import static dev.coppice.storage.type.SimpleType.VOID;

import dev.coppice.planner.coercion.Expressions;
import dev.coppice.planner.function.FunctionContext;
import dev.coppice.planner.function.value.Integers;
import dev.coppice.planner.function.value.Intervals;
import dev.coppice.planner.function.value.Micros;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.StructType;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random values that favour the extremes, in vectors of every form. */
final class Samples {
  static final Expressions SQL =
      new Expressions(new FunctionContext(ZoneId.of("America/Los_Angeles"), Instant.EPOCH));

  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "a",
          "b",
          "ab",
          "a%",
          "_b",
          "\\",
          "(",
          "$1",
          "é😀b",
          "12",
          "-1.5",
          "month",
          "Mon",
          "UTC",
          "yyyy-MM",
          "2024-02-29",
          "$.a",
          "{\"a\":[1]}",
          "[1,");
  private static final double[] DOUBLES = {
    0.0, -0.0, 0.5, -2.5, 1, 1e10, -1e300, Double.NaN, Double.POSITIVE_INFINITY
  };

  private final Random random;

  Samples(Random random) {
    this.random = random;
  }

  <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  /** A calm value is near zero, so that whole batches pass without an error. */
  Object value(DataType type, boolean calm) {
    if (type == VOID || random.nextInt(8) == 0) {
      return null;
    }
    if (type instanceof ArrayType array) {
      return Stream.generate(() -> value(array.element(), calm)).limit(random.nextInt(4)).toList();
    }
    if (type instanceof MapType map) {
      return List.of(Arrays.asList(Bytes.of("a"), value(map.value(), calm)));
    }
    if (type instanceof StructType struct) {
      return Lists.map(struct.fields(), field -> value(field.type(), calm));
    }
    return switch (type.layout()) {
      case BYTES -> Bytes.of(pick(TEXTS));
      case DOUBLE ->
          type == FLOAT
              ? (float) DOUBLES[random.nextInt(DOUBLES.length)]
              : DOUBLES[random.nextInt(DOUBLES.length)];
      default -> exact(type, calm);
    };
  }

  private Object exact(DataType type, boolean calm) {
    if (type == BOOLEAN || type == TIME) {
      return random.nextLong(type == TIME ? Micros.PER_DAY : 2);
    }
    BigInteger max = max(type);
    BigInteger least = type instanceof DecimalType ? max.negate() : max.not();
    BigInteger size = new BigInteger(random.nextInt(calm ? 5 : max.bitLength() + 8), random);
    return Boxed.unscaled((random.nextBoolean() ? size : size.negate()).min(max).max(least));
  }

  static BigInteger max(DataType type) {
    if (type instanceof DecimalType decimal) {
      return BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
    }
    return BigInteger.valueOf(
        type instanceof IntervalType interval
            ? Intervals.max(interval)
            : Integers.max(type == DATE ? INT : type));
  }

  /** Returns a flat, a constant or a dictionary vector. A dictionary has extreme unused entries. */
  Vector vector(DataType type, int size, boolean calm) {
    int form = random.nextInt(4);
    if (form == 0) {
      return ConstantVector.of(type, value(type, calm), size);
    }
    if (form > 1) {
      return flat(type, size, calm ? size : 0);
    }
    int used = 1 + random.nextInt(6);
    FlatVector entries = flat(type, used + 2, calm ? used : 0);
    return new DictionaryVector(
        size, entries, random.ints(size, 0, used).toArray(), entries.mayHaveNulls());
  }

  FlatVector flat(DataType type, int size, int calmRows) {
    VectorBuilder builder = VectorBuilder.of(type);
    for (int row = 0; row < size; row++) {
      builder.appendBoxed(value(type, row < calmRows));
    }
    FlatVector vector = builder.build();
    for (int row = 0; row < size; row++) {
      if (vector.isNull(row) && vector instanceof LongVector longs) {
        longs.values()[row] = random.nextLong() >> random.nextInt(64);
      } else if (vector.isNull(row) && vector instanceof BytesVector bytes) {
        bytes.starts()[row] = random.nextInt();
        bytes.lengths()[row] = random.nextInt();
      }
    }
    return vector;
  }
}

package dev.coppice.testdata.parquet;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field of a random type, and a source of values for it.
 *
 * @param declaration the field in Parquet's schema notation
 */
record RandomColumn(String declaration, Supplier<Value> values) {
  private static final Value NULL = new Value(null, null);

  /** A value as {@link Rows} takes it, and as {@link RandomFile#rows} describes it. */
  record Value(@Nullable Object written, @Nullable Object read) {
    static Value listOf(List<Value> parts) {
      return new Value(
          parts.stream().map(Value::written).toList(), parts.stream().map(Value::read).toList());
    }
  }

  /** A primitive type, whose declaration has a gap for the name, and its value for any seed. */
  private record Primitive(String pattern, Function<Long, Value> value) {}

  private static final List<Primitive> PRIMITIVES =
      List.of(
          new Primitive("boolean %s", seed -> new Value((seed & 1) == 1, seed & 1)),
          integer("int32 %s (INTEGER(8,true))", seed -> (long) seed.byteValue()),
          integer("int32 %s (INTEGER(16,false))", seed -> seed & 0xFFFF),
          integer("int32 %s", seed -> (long) seed.intValue()),
          integer("int32 %s (INTEGER(32,false))", seed -> seed & 0xFFFF_FFFFL),
          integer("int32 %s (DATE)", seed -> seed % 1_000_000),
          integer("int32 %s (DECIMAL(9,2))", seed -> seed % 1_000_000_000),
          integer("int64 %s", seed -> seed),
          integer("int64 %s (TIMESTAMP(MICROS,true))", seed -> seed >> 8),
          new Primitive(
              "int64 %s (TIMESTAMP(MILLIS,false))",
              seed -> new Value(seed >> 18, (seed >> 18) * 1000)),
          new Primitive(
              "int64 %s (TIMESTAMP(NANOS,true))",
              seed -> new Value(seed, Math.floorDiv(seed, 1000))),
          new Primitive(
              "int64 %s (INTEGER(64,false))",
              seed -> digits(new BigInteger(Long.toUnsignedString(seed)))),
          new Primitive(
              "int96 %s",
              seed -> new Value(Instant.EPOCH.plusNanos(seed), Math.floorDiv(seed, 1000))),
          new Primitive("float %s", seed -> new Value(real(seed), (double) (float) real(seed))),
          new Primitive("double %s", seed -> new Value(real(seed), real(seed))),
          new Primitive(
              "binary %s (STRING)",
              seed -> text(Long.toString(seed, 36).replace('a', 'é').repeat(seed.intValue() & 7))),
          new Primitive("binary %s", seed -> bytes(BigInteger.valueOf(seed).toByteArray())),
          new Primitive(
              "fixed_len_byte_array(8) %s",
              seed -> bytes(ByteBuffer.allocate(8).putLong(seed).array())),
          new Primitive("fixed_len_byte_array(16) %s (UUID)", RandomColumn::uuid),
          new Primitive(
              "fixed_len_byte_array(5) %s (DECIMAL(11,3))",
              seed -> digits(BigInteger.valueOf(seed % 100_000_000_000L))),
          new Primitive(
              "fixed_len_byte_array(16) %s (DECIMAL(38,4))",
              seed -> digits(BigInteger.valueOf(seed).shiftLeft(60))),
          new Primitive(
              "binary %s (DECIMAL(30,0))", seed -> digits(BigInteger.valueOf(seed).shiftLeft(20))));

  /** Makes a field that is nested at most this deep. */
  static RandomColumn of(Random random, String name, int depth) {
    boolean isOptional = random.nextInt(4) > 0;
    RandomColumn bare =
        depth == 0 || random.nextInt(3) > 0
            ? primitive(random, name)
            : nested(random, name, depth - 1);
    if (!isOptional) {
      return new RandomColumn("required " + bare.declaration, bare.values);
    }
    double share = List.of(0.0, 0.03, 0.5, 0.97, 1.0).get(random.nextInt(5));
    Supplier<Boolean> isNull = inRuns(random, () -> random.nextDouble() < share);
    return new RandomColumn(
        "optional " + bare.declaration, () -> isNull.get() ? NULL : bare.values.get());
  }

  private static RandomColumn primitive(Random random, String name) {
    Primitive type = PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
    int shift = random.nextBoolean() ? 50 + random.nextInt(14) : random.nextInt(64);
    boolean ascends = random.nextInt(3) == 0;
    AtomicLong counter = new AtomicLong(-100);
    Supplier<Long> seeds =
        inRuns(
            random,
            () -> ascends ? counter.addAndGet(random.nextInt(5)) : random.nextLong() >> shift);
    return new RandomColumn(
        type.pattern.formatted(name) + ";", () -> type.value.apply(seeds.get()));
  }

  private static RandomColumn nested(Random random, String name, int depth) {
    int kind = random.nextInt(4);
    if (kind == 0) {
      RandomColumn struct = struct(of(random, "a", depth), of(random, "b", depth));
      return new RandomColumn("group %s { %s }".formatted(name, struct.declaration), struct.values);
    } else if (kind == 1) {
      return repeated(
          random,
          "group " + name + " (LIST) { repeated group list { %s } }",
          of(random, "element", depth));
    } else if (kind == 2) {
      return repeated(
          random, "group " + name + " (LIST) { repeated %s }", primitive(random, "array"));
    }
    RandomColumn key = primitive(random, "key");
    RandomColumn entry =
        struct(
            new RandomColumn("required " + key.declaration, key.values),
            of(random, "value", depth));
    return repeated(random, "group " + name + " (MAP) { repeated group key_value { %s } }", entry);
  }

  private static RandomColumn struct(RandomColumn first, RandomColumn second) {
    return new RandomColumn(
        first.declaration + second.declaration,
        () -> Value.listOf(List.of(first.values.get(), second.values.get())));
  }

  private static RandomColumn repeated(Random random, String pattern, RandomColumn element) {
    return new RandomColumn(
        pattern.formatted(element.declaration),
        () ->
            Value.listOf(
                Stream.generate(element.values)
                    .limit(random.nextInt(random.nextInt(50) == 0 ? 40 : 4))
                    .toList()));
  }

  /** Half of the sources repeat their values, so that run-length encoding has runs. */
  private static <T> Supplier<T> inRuns(Random random, Supplier<T> source) {
    int runLength = random.nextBoolean() ? 1 : 30;
    List<T> latest = new ArrayList<>(List.of(source.get()));
    return () -> {
      if (random.nextInt(runLength) == 0) {
        latest.set(0, source.get());
      }
      return latest.get(0);
    };
  }

  private static Primitive integer(String pattern, UnaryOperator<Long> value) {
    return new Primitive(pattern, seed -> new Value(value.apply(seed), value.apply(seed)));
  }

  private static double real(long seed) {
    return seed % 61 == 1 ? Double.NaN : seed == -1 ? -0.0 : seed / 3.0;
  }

  private static Value digits(BigInteger digits) {
    return new Value(digits, digits.bitLength() < Long.SIZE ? (Object) digits.longValue() : digits);
  }

  private static Value text(String text) {
    return bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  private static Value bytes(byte[] bytes) {
    return new Value(bytes, bytes);
  }

  private static Value uuid(long seed) {
    return new Value(
        ByteBuffer.allocate(16).putLong(seed).putLong(~seed).array(),
        text(new UUID(seed, ~seed).toString()).read());
  }
}

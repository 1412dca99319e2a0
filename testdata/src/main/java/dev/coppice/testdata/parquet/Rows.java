package dev.coppice.testdata.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * Turns Java values into Parquet records. A primitive takes null, a Boolean, Number, String,
 * byte[], BigDecimal, LocalDate, Instant or LocalDateTime. A struct takes a List of its fields, a
 * repeated field or a LIST takes a List of its elements, and a MAP takes a Map or a List of [key,
 * value].
 */
public final class Rows {
  private static final int JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long SECONDS_IN_DAY = 86_400;

  private Rows() {}

  static Group toGroup(GroupType schema, List<?> values) {
    Group group = new SimpleGroup(schema);
    fill(group, values);
    return group;
  }

  private static void fill(Group group, List<?> values) {
    for (int field = 0; field < values.size(); field++) {
      Object value = values.get(field);
      if (value != null && group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
        for (Object element : (List<?>) value) {
          add(group, field, element);
        }
      } else if (value != null) {
        add(group, field, value);
      }
    }
  }

  private static void add(Group parent, int field, Object value) {
    Type type = parent.getType().getType(field);
    if (type.isPrimitive()) {
      addPrimitive(
          parent, field, type.asPrimitiveType(), toPhysical(type.asPrimitiveType(), value));
      return;
    }
    Group group = parent.addGroup(field);
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, entry) -> fill(group.addGroup(0), Arrays.asList(key, entry)));
    } else if (type.getLogicalTypeAnnotation() == null) {
      fill(group, (List<?>) value);
    } else {
      Type repeated = type.asGroupType().getType(0);
      boolean wrapsElement = !repeated.isPrimitive() && repeated.getName().equals("list");
      for (Object element : (List<?>) value) {
        add(group, 0, wrapsElement ? Collections.singletonList(element) : element);
      }
    }
  }

  private static void addPrimitive(Group group, int field, PrimitiveType type, Object value) {
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> group.add(field, (boolean) value);
      case INT32 -> group.add(field, ((Number) value).intValue());
      case INT64 -> group.add(field, ((Number) value).longValue());
      case FLOAT -> group.add(field, ((Number) value).floatValue());
      case DOUBLE -> group.add(field, ((Number) value).doubleValue());
      case INT96 -> group.add(field, toInt96((Instant) value));
      default ->
          group.add(field, Binary.fromConstantByteArray(toBytes(value, type.getTypeLength())));
    }
  }

  private static Object toPhysical(PrimitiveType type, Object value) {
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    if (value instanceof BigDecimal number
        && annotation instanceof DecimalLogicalTypeAnnotation decimal) {
      return number.setScale(decimal.getScale()).unscaledValue();
    }
    if (value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    if (value instanceof LocalDateTime time) {
      return toPhysical(type, time.toInstant(ZoneOffset.UTC));
    }
    if (value instanceof Instant instant
        && annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
      Duration unit = ChronoUnit.valueOf(timestamp.getUnit().name()).getDuration();
      return Duration.between(Instant.EPOCH, instant).dividedBy(unit);
    }
    return value;
  }

  private static NanoTime toInt96(Instant instant) {
    long days = Math.floorDiv(instant.getEpochSecond(), SECONDS_IN_DAY);
    Instant midnight = Instant.ofEpochSecond(days * SECONDS_IN_DAY);
    return new NanoTime(
        (int) days + JULIAN_DAY_OF_EPOCH, Duration.between(midnight, instant).toNanos());
  }

  private static byte[] toBytes(Object value, int fixedLength) {
    if (value instanceof BigInteger digits) {
      byte[] shortest = digits.toByteArray();
      byte[] padded = new byte[Math.max(fixedLength, shortest.length)];
      Arrays.fill(padded, (byte) (digits.signum() < 0 ? -1 : 0));
      System.arraycopy(shortest, 0, padded, padded.length - shortest.length, shortest.length);
      return padded;
    }
    return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
  }
}

package dev.coppice.planner.function;

import dev.coppice.planner.function.value.DateTimeText;
import dev.coppice.planner.function.value.Intervals;
import dev.coppice.planner.function.value.Micros;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes values as {@code getString} shows them. */
public final class ValueText {
  private ValueText() {}

  /** Formats a {@link Boxed} value. */
  public static String of(Object value, DataType type, ZoneId zone) {
    if (type instanceof DecimalType decimal) {
      return decimal.toBigDecimal(value).toPlainString();
    }
    if (type instanceof IntervalType interval) {
      return Intervals.formatPlain((Long) value, interval);
    }
    if (type.isNested()) {
      return nested((List<?>) value, type, zone);
    }
    return switch ((SimpleType) type) {
      case BOOLEAN -> Boolean.toString((Long) value != 0);
      case FLOAT -> Float.toString(((Double) value).floatValue());
      case DATE -> DateTimeText.formatDate((Long) value);
      case TIME -> DateTimeText.formatTime((Long) value);
      case TIMESTAMP -> timestamp((Long) value, zone);
      case TIMESTAMP_NTZ -> timestamp((Long) value, ZoneOffset.UTC);
      default -> value.toString();
    };
  }

  private static String timestamp(long micros, ZoneId zone) {
    return DateTimeText.formatTimestamp(Micros.toInstant(micros).atZone(zone).toLocalDateTime());
  }

  private static String nested(List<?> items, DataType type, ZoneId zone) {
    List<String> parts = new ArrayList<>();
    for (Object item : items) {
      if (type instanceof ArrayType array) {
        parts.add(inner(item, array.element(), zone));
      } else if (type instanceof MapType map) {
        List<?> entry = (List<?>) item;
        parts.add(
            inner(entry.get(0), map.key(), zone) + ":" + inner(entry.get(1), map.value(), zone));
      } else {
        Field field = ((StructType) type).fields().get(parts.size());
        parts.add("\"" + field.name() + "\":" + inner(item, field.type(), zone));
      }
    }
    if (type instanceof MapType) {
      Collections.sort(parts);
    }
    String joined = String.join(",", parts);
    return type instanceof ArrayType ? "[" + joined + "]" : "{" + joined + "}";
  }

  private static String inner(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return "null";
    }
    return type == SimpleType.STRING ? "\"" + value + "\"" : of(value, type, zone);
  }
}

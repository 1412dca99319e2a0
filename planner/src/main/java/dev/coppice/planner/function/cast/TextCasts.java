package dev.coppice.planner.function.cast;

import static dev.coppice.storage.type.SimpleType.BINARY;
import static dev.coppice.storage.type.SimpleType.BOOLEAN;
import static dev.coppice.storage.type.SimpleType.FLOAT;
import static dev.coppice.storage.type.SimpleType.VOID;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.ValueText;
import dev.coppice.planner.function.rule.NumberRules;
import dev.coppice.planner.function.rule.TimeTextRules;
import dev.coppice.planner.function.value.DateTimeText;
import dev.coppice.planner.function.value.Decimals;
import dev.coppice.planner.function.value.Integers;
import dev.coppice.planner.function.value.Intervals;
import dev.coppice.planner.function.value.Zone;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Conversions to and from STRING. */
final class TextCasts {
  private TextCasts() {}

  static ScalarFunction toText(CallSite call, DataType from) {
    if (from == BINARY) {
      return call.body(Body.IDENTITY);
    }
    ZoneId zone = call.zone().id();
    if (from.isTimestamp()) {
      call.onRanges(TimeTextRules.ofTimestamp(call.zoneOf(0)));
    } else if (from == SimpleType.DATE) {
      call.onRanges(TimeTextRules.ofDate());
    } else if (from.isIntegral()) {
      call.onRanges(NumberRules.digits());
    }
    return call.rows(row -> format(row.getBoxed(0), from, zone));
  }

  /** Intervals and nested values are written otherwise than {@code getString} shows them. */
  private static String format(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return "null";
    }
    if (type instanceof IntervalType interval) {
      return Intervals.formatLiteral((Long) value, interval);
    }
    if (!(value instanceof List<?> items)) {
      return ValueText.of(value, type, zone);
    }
    StringJoiner text =
        type instanceof ArrayType
            ? new StringJoiner(", ", "[", "]")
            : new StringJoiner(", ", "{", "}");
    for (int i = 0; i < items.size(); i++) {
      if (type instanceof MapType map) {
        List<?> entry = (List<?>) items.get(i);
        text.add(
            format(entry.get(0), map.key(), zone)
                + " -> "
                + format(entry.get(1), map.value(), zone));
      } else {
        DataType item =
            type instanceof ArrayType array
                ? array.element()
                : ((StructType) type).fields().get(i).type();
        text.add(format(items.get(i), item, zone));
      }
    }
    return text.toString();
  }

  static @Nullable ScalarFunction fromText(CallSite call, DataType to) {
    if (to == BINARY) {
      return call.body(Body.IDENTITY);
    }
    if (to.isNested() || to == VOID) {
      return null;
    }
    call.mayFail();
    if (to instanceof DecimalType decimal) {
      return call.rows(row -> Decimals.fit(parseDecimal(row.getString(0), to), decimal));
    }
    if (to instanceof IntervalType interval) {
      ToLongFunction<String> parser = Intervals.parser(interval);
      return call.rows(row -> parser.applyAsLong(row.getString(0)));
    }
    return switch ((SimpleType) to) {
      case BOOLEAN -> call.rows(row -> parseBoolean(row.getString(0)));
      case FLOAT, DOUBLE -> call.rows(row -> parseFloating(row.getString(0), to));
      case DATE ->
          call.onRanges(TimeTextRules.reading())
              .rows(row -> DateTimeText.parseDate(row.getString(0)));
      case TIME -> call.rows(row -> DateTimeText.parseTime(row.getString(0)));
      case TIMESTAMP_NTZ ->
          call.onRanges(TimeTextRules.reading())
              .rows(row -> DateTimeText.parseClock(row.getString(0)));
      case TIMESTAMP -> {
        Zone zone = call.zone();
        yield call.onRanges(TimeTextRules.reading(zone))
            .rows(row -> DateTimeText.parseInstant(row.getString(0), zone));
      }
      default ->
          call.onRanges(TimeTextRules.readingDigits())
              .bytes((data, start, end) -> parseInteger(data, start, end, to));
    };
  }

  private static long parseInteger(byte[] data, int start, int end, DataType type) {
    long plain = plainDigits(data, start, end);
    if (plain >= 0 && plain <= Integers.max(type)) {
      return plain;
    }
    // As Latin-1, no byte of another script's digits looks like a digit.
    String text = new String(data, start, end - start, StandardCharsets.ISO_8859_1);
    try {
      return Integers.within(Long.parseLong(text.trim()), Integers.max(type));
    } catch (NumberFormatException | ArithmeticException e) {
      throw invalid(new String(data, start, end - start, StandardCharsets.UTF_8), type).causedBy(e);
    }
  }

  /** Returns -1 unless the text is only digits, and too few to overflow. */
  @PerRow
  private static long plainDigits(byte[] data, int start, int end) {
    long value = start < end && end - start <= 18 ? 0 : -1;
    for (int at = start; at < end && value >= 0; at++) {
      value = data[at] >= '0' && data[at] <= '9' ? value * 10 + data[at] - '0' : -1;
    }
    return value;
  }

  private static BigDecimal parseDecimal(String text, DataType type) {
    try {
      return Decimals.parse(text.trim());
    } catch (NumberFormatException e) {
      throw invalid(text, type).causedBy(e);
    }
  }

  private static double parseFloating(String text, DataType type) {
    try {
      return type == FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return switch (text.trim().toLowerCase(Locale.ROOT)) {
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        case "nan" -> Double.NaN;
        default -> throw invalid(text, type).causedBy(e);
      };
    }
  }

  private static boolean parseBoolean(String text) {
    return switch (text.trim().toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "1" -> true;
      case "f", "false", "n", "no", "0" -> false;
      default -> throw invalid(text, BOOLEAN);
    };
  }

  private static CoppiceException invalid(String text, DataType type) {
    return SqlState.BAD_CAST.error(
        "'%s' is not a valid %s. Use TRY_CAST to get NULL instead", text, type);
  }
}

package dev.coppice.planner.function.value;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.SimpleType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The standard text of dates and times. Each parser fails with a data error. */
public final class DateTimeText {
  private DateTimeText() {}

  /** Compiled only when a text is not a plain {@code yyyy-MM-dd}. */
  private static final class Forms {
    static final String CLOCK =
        "(?<hour>\\d\\d?)(?::(?<minute>\\d\\d?)"
            + "(?::(?<second>\\d\\d?)(?!\\d)(?:\\.(?<fraction>\\d*+))?(?<zone>.+)?)?)?";
    static final String DAY = "(?<year>[+-]?\\d{4,7})(?:-(?<month>\\d\\d?)(?:-(?<day>\\d\\d?)";
    static final Pattern DATE = Pattern.compile(DAY + "(?:[ T].*)?)?)?", Pattern.DOTALL);
    static final Pattern TIMESTAMP = Pattern.compile(DAY + "(?:[ T]" + CLOCK + ")?)?)?");
    static final Pattern TIME = Pattern.compile("(?:T|(?=\\d+:))" + CLOCK);

    private Forms() {}
  }

  public static String formatDate(long days) {
    return LocalDate.ofEpochDay(days).toString();
  }

  /** Shows a fraction only as long as needed. */
  public static String formatTime(long micros) {
    // Some writers store durations as TIME, so it may be negative or pass 24 hours.
    StringBuilder text = new StringBuilder(15).append(micros < 0 ? "-" : "");
    appendTwoDigits(text, Math.abs(micros / Micros.PER_HOUR)).append(':');
    appendTwoDigits(text, Math.abs(micros / Micros.PER_MINUTE % 60)).append(':');
    appendTwoDigits(text, Math.abs(micros / Micros.PER_SECOND % 60));
    return text.append(fraction(Math.abs(micros % Micros.PER_SECOND))).toString();
  }

  public static String formatTimestamp(LocalDateTime clock) {
    return clock.toLocalDate() + " " + formatTime(clock.toLocalTime().toNanoOfDay() / 1000);
  }

  static StringBuilder appendTwoDigits(StringBuilder text, long value) {
    return text.append(value < 10 ? "0" : "").append(value);
  }

  /** Returns the point and the digits up to the last that isn't zero, or nothing. */
  static String fraction(long micros) {
    if (micros == 0) {
      return "";
    }
    long digits = Micros.PER_SECOND + micros;
    while (digits % 10 == 0) {
      digits /= 10;
    }
    return "." + Long.toString(digits).substring(1);
  }

  /** Reads a year, perhaps with a month and a day. What follows the day is ignored. */
  public static long parseDate(String text) {
    try {
      if (isPlainDate(text)) {
        return LocalDate.of(
                Integer.parseInt(text, 0, 4, 10),
                Integer.parseInt(text, 5, 7, 10),
                Integer.parseInt(text, 8, 10, 10))
            .toEpochDay();
      }
      return Micros.days(date(match(Forms.DATE, text, SimpleType.DATE)));
    } catch (DateTimeException | ArithmeticException e) {
      throw invalid(text, SimpleType.DATE).causedBy(e);
    }
  }

  public static long parseTime(String text) {
    Matcher parts = match(Forms.TIME, text, SimpleType.TIME);
    try {
      if (parts.group("zone") == null) {
        return time(parts).toNanoOfDay() / 1000;
      }
    } catch (DateTimeException e) {
      throw invalid(text, SimpleType.TIME).causedBy(e);
    }
    throw invalid(text, SimpleType.TIME);
  }

  /**
   * Reads a TIMESTAMP, in the zone that the text names or else in the given one. A time alone is
   * today's.
   */
  public static long parseInstant(String text, Zone zone) {
    return parse(text, SimpleType.TIMESTAMP, zone);
  }

  /** Reads a TIMESTAMP_NTZ, ignoring any zone that the text names. */
  public static long parseClock(String text) {
    return parse(text, SimpleType.TIMESTAMP_NTZ, Zone.UTC);
  }

  private static long parse(String text, SimpleType type, Zone zone) {
    Matcher parts = Forms.TIMESTAMP.matcher(text.trim());
    boolean hasDate = parts.matches();
    if (!hasDate) {
      parts = match(type == SimpleType.TIMESTAMP ? Forms.TIME : Forms.TIMESTAMP, text, type);
    }
    try {
      String name = parts.group("zone");
      Zone named = name == null ? zone : Zone.named(name.trim());
      ZoneId id = (type == SimpleType.TIMESTAMP ? named : zone).id();
      LocalDate day = hasDate ? date(parts) : LocalDate.now(id);
      return Micros.of(day.atTime(time(parts)).atZone(id).toInstant());
    } catch (DateTimeException | ArithmeticException | CoppiceException e) {
      throw invalid(text, type).causedBy(e);
    }
  }

  private static boolean isPlainDate(String text) {
    boolean plain = text.length() == 10;
    for (int i = 0; plain && i < 10; i++) {
      char c = text.charAt(i);
      plain = (i == 4 || i == 7) ? c == '-' : c >= '0' && c <= '9';
    }
    return plain;
  }

  private static Matcher match(Pattern form, String text, SimpleType type) {
    Matcher parts = form.matcher(text.trim());
    if (!parts.matches()) {
      throw invalid(text, type);
    }
    return parts;
  }

  private static LocalDate date(Matcher parts) {
    return LocalDate.of(
        number(parts, "year", 0), number(parts, "month", 1), number(parts, "day", 1));
  }

  private static LocalTime time(Matcher parts) {
    return LocalTime.of(
        number(parts, "hour", 0),
        number(parts, "minute", 0),
        number(parts, "second", 0),
        fractionMicros(parts.group("fraction")) * 1000);
  }

  /** Reads the digits after a point, dropping those past the sixth. */
  static int fractionMicros(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits + "000000", 0, 6, 10);
  }

  private static int number(Matcher parts, String name, int absent) {
    String digits = parts.group(name);
    return digits == null ? absent : Integer.parseInt(digits);
  }

  private static CoppiceException invalid(String text, SimpleType type) {
    return SqlState.BAD_DATETIME.error("'%s' is not a valid %s", text, type);
  }
}

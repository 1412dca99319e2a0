package dev.coppice.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and the classes of {@code java.sql}, whose calendar is Julian
 * before 1582 and whose zone is the JVM's. What they show is kept, never their milliseconds.
 */
@SuppressWarnings("JavaUtilDate") // JDBC demands these classes.
final class LegacyTime {
  /** Before this the two APIs disagree on zone offsets, and earlier still on the calendar. */
  static final Instant MODERN_ERA = Instant.ofEpochSecond(-2_208_902_400L);

  private LegacyTime() {}

  static Date date(LocalDate day, @Nullable Calendar calendar) {
    if (calendar != null) {
      return new Date(millis(day.atStartOfDay(), calendar));
    }
    Date date = Date.valueOf(day);
    return date.toLocalDate().equals(day) ? date : new SkippedDate(date, day);
  }

  static Time time(LocalTime clock, @Nullable Calendar calendar) {
    return new Time(timestamp(clock.atDate(LocalDate.EPOCH), calendar).getTime());
  }

  static Timestamp timestamp(LocalDateTime reading, @Nullable Calendar calendar) {
    if (calendar != null) {
      Timestamp timestamp = new Timestamp(millis(reading, calendar));
      timestamp.setNanos(reading.get(ChronoField.NANO_OF_SECOND));
      return timestamp;
    }
    Timestamp timestamp = Timestamp.valueOf(reading);
    return timestamp.toLocalDateTime().equals(reading)
        ? timestamp
        : new SkippedTimestamp(timestamp, reading);
  }

  static Timestamp timestamp(Instant instant) {
    return instant.isBefore(MODERN_ERA)
        ? timestamp(LocalDateTime.ofInstant(instant, ZoneId.systemDefault()), null)
        : Timestamp.from(instant);
  }

  static Instant instant(Timestamp timestamp) {
    Instant instant = timestamp.toInstant();
    return instant.isBefore(MODERN_ERA)
        ? timestamp.toLocalDateTime().atZone(ZoneId.systemDefault()).toInstant()
        : instant;
  }

  /** Returns what a value shows in the calendar's zone, or else in the JVM's. */
  static LocalDateTime reading(java.util.Date value, @Nullable Calendar calendar) {
    if (value instanceof SkippedTimestamp skipped) {
      return skipped.reading;
    }
    if (value instanceof SkippedDate skipped) {
      return skipped.day.atStartOfDay();
    }
    Calendar fields =
        new GregorianCalendar(calendar == null ? TimeZone.getDefault() : calendar.getTimeZone());
    fields.setTimeInMillis(value.getTime());
    int year = fields.get(Calendar.YEAR);
    return LocalDate.of(
            fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            fields.get(Calendar.MONTH) + 1,
            1)
        .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1)
        .atTime(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            value instanceof Timestamp timestamp
                ? timestamp.getNanos()
                : fields.get(Calendar.MILLISECOND) * 1_000_000);
  }

  private static long millis(LocalDateTime reading, Calendar calendar) {
    Calendar fields = new GregorianCalendar(calendar.getTimeZone());
    fields.set(
        reading.getYear(),
        reading.getMonthValue() - 1,
        reading.getDayOfMonth(),
        reading.getHour(),
        reading.getMinute(),
        reading.getSecond());
    fields.set(Calendar.MILLISECOND, reading.getNano() / 1_000_000);
    return fields.getTimeInMillis();
  }

  /** A day that the JVM's calendar lacks, such as 1582-10-10, which still shows as itself. */
  private static final class SkippedDate extends Date {
    private static final long serialVersionUID = 1;
    private final LocalDate day;

    SkippedDate(Date nearest, LocalDate day) {
      super(nearest.getTime());
      this.day = day;
    }

    @Override
    public LocalDate toLocalDate() {
      return day;
    }

    @Override
    public String toString() {
      return day.toString();
    }
  }

  /** A reading that the JVM's zone skips, as when daylight saving starts, which shows as itself. */
  private static final class SkippedTimestamp extends Timestamp {
    private static final long serialVersionUID = 1;
    private final LocalDateTime reading;

    SkippedTimestamp(Timestamp nearest, LocalDateTime reading) {
      super(nearest.getTime());
      setNanos(reading.get(ChronoField.NANO_OF_SECOND));
      this.reading = reading;
    }

    @Override
    public LocalDateTime toLocalDateTime() {
      return reading;
    }

    @Override
    public String toString() {
      String shifted = super.toString();
      return String.format(
          Locale.ROOT,
          "%s %tT%s",
          reading.toLocalDate(),
          reading,
          shifted.substring(shifted.indexOf('.')));
    }
  }
}

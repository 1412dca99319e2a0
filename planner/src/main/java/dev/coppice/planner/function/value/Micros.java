package dev.coppice.planner.function.value;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;

/** Times as counts of microseconds, and dates as counts of days. */
public final class Micros {
  public static final long PER_MILLISECOND = 1000;
  public static final long PER_SECOND = 1000 * PER_MILLISECOND;
  public static final long PER_MINUTE = 60 * PER_SECOND;
  public static final long PER_HOUR = 60 * PER_MINUTE;
  public static final long PER_DAY = 24 * PER_HOUR;

  private Micros() {}

  public static long of(Instant instant) {
    return of(instant.getEpochSecond(), instant.getNano());
  }

  public static long of(LocalDateTime clock) {
    return of(clock.toEpochSecond(ZoneOffset.UTC), clock.get(ChronoField.NANO_OF_SECOND));
  }

  private static long of(long seconds, int nanos) {
    // The earliest time is a fraction past a second that itself is out of range.
    int borrow = seconds < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(seconds + borrow, PER_SECOND), nanos / 1000 - borrow * PER_SECOND);
  }

  public static Instant toInstant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, PER_SECOND), Math.floorMod(micros, PER_SECOND) * 1000);
  }

  public static LocalDateTime toClock(long micros) {
    return LocalDateTime.of(
        LocalDate.ofEpochDay(toDays(micros)), LocalTime.ofNanoOfDay(timeOfDay(micros) * 1000));
  }

  public static long toDays(long micros) {
    return Math.floorDiv(micros, PER_DAY);
  }

  public static long timeOfDay(long micros) {
    return Math.floorMod(micros, PER_DAY);
  }

  public static long ofDays(long days) {
    return Math.multiplyExact(days, PER_DAY);
  }

  /** Returns a DATE, whose range is that of an int. */
  public static long days(LocalDate date) {
    return Math.toIntExact(date.toEpochDay());
  }

  /** Keeps the day of the month, or takes the last day of a shorter month. */
  public static long addMonthsToDate(long days, long months) {
    return days(LocalDate.ofEpochDay(days).plusMonths(months));
  }
}

package dev.coppice.jdbc;

import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Makes what {@link LegacyTime} would of ordinary dates and timestamps, without the JVM's slow
 * calendar. Each method returns null for an unusual value.
 */
final class FastClock {
  private static final int REMEMBERED_DAYS = 512;
  private static final long MICROS_IN_DAY = 86_400_000_000L;
  private static final long UNUSUAL = Long.MIN_VALUE;

  private final long[] days = new long[REMEMBERED_DAYS];
  private final long[] midnights = new long[REMEMBERED_DAYS];

  FastClock() {
    Arrays.fill(days, UNUSUAL);
  }

  @Nullable Date date(long day) {
    long midnight = midnight(day);
    return midnight == UNUSUAL ? null : new Date(midnight);
  }

  @Nullable Timestamp reading(long micros) {
    long midnight = midnight(Math.floorDiv(micros, MICROS_IN_DAY));
    return midnight == UNUSUAL
        ? null
        : instant(midnight * 1000 + Math.floorMod(micros, MICROS_IN_DAY));
  }

  static @Nullable Timestamp instant(long micros) {
    long seconds = Math.floorDiv(micros, 1_000_000);
    if (seconds < LegacyTime.MODERN_ERA.getEpochSecond()) {
      return null;
    }
    Timestamp timestamp = new Timestamp(seconds * 1000);
    timestamp.setNanos(Math.floorMod(micros, 1_000_000) * 1000);
    return timestamp;
  }

  /**
   * Returns the milliseconds at which a day starts in the JVM's zone, if its offset holds all day.
   */
  private long midnight(long day) {
    int slot = (int) (day & (REMEMBERED_DAYS - 1));
    if (days[slot] != day) {
      days[slot] = day;
      LocalDate date = LocalDate.ofEpochDay(day);
      TimeZone zone = TimeZone.getDefault();
      long inUtc = day * (MICROS_IN_DAY / 1000);
      int offset = zone.getOffset(inUtc);
      // No zone is a day away from UTC, so these instants enclose the whole local day.
      boolean steady =
          zone.getOffset(inUtc - MICROS_IN_DAY / 1000) == offset
              && zone.getOffset(inUtc + 2 * MICROS_IN_DAY / 1000) == offset;
      midnights[slot] =
          steady && date.getYear() > 1900 && date.getYear() <= 9999 ? inUtc - offset : UNUSUAL;
    }
    return midnights[slot];
  }
}

package dev.coppice.planner.function.library;

import static dev.coppice.planner.function.library.Definition.define;

import dev.coppice.planner.function.Body;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.rule.Monotone;
import dev.coppice.planner.function.rule.NumberRules;
import dev.coppice.planner.function.value.Micros;
import dev.coppice.storage.error.SqlState;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjuster;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The fields of dates, and arithmetic on the calendar. */
final class DateFunctions {
  static final List<Definition> DEFINITIONS =
      List.of(
          define("year(DATE) -> INT", "The year.").monotone().longs(days -> date(days).getYear()),
          define("quarter(DATE) -> INT", "The quarter, 1 to 4.")
              .longs(days -> (date(days).getMonthValue() + 2) / 3),
          define("month(DATE) -> INT", "The month, 1 to 12.")
              .longs(days -> date(days).getMonthValue()),
          define("day|dayofmonth(DATE) -> INT", "The day of the month.")
              .longs(days -> date(days).getDayOfMonth()),
          define("dayofyear(DATE) -> INT", "The day of the year.")
              .longs(days -> date(days).getDayOfYear()),
          define("dayofweek(DATE) -> INT", "1 for Sunday to 7 for Saturday.")
              .longs(days -> Math.floorMod(days + 4, 7L) + 1),
          define("weekday(DATE) -> INT", "0 for Monday to 6 for Sunday.")
              .longs(days -> Math.floorMod(days + 3, 7L)),
          define("weekofyear(DATE) -> INT", "The ISO week.")
              .longs(days -> date(days).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)),
          define("yearofweek(DATE) -> INT", "The year that the ISO week belongs to.")
              .monotone()
              .longs(days -> date(days).get(IsoFields.WEEK_BASED_YEAR)),
          define("dayname(DATE) -> STRING", "`Mon` to `Sun`.")
              .rows(
                  row ->
                      date(row.getLong(0))
                          .getDayOfWeek()
                          .getDisplayName(TextStyle.SHORT, Locale.US)),
          define("monthname(DATE) -> STRING", "`Jan` to `Dec`.")
              .rows(
                  row ->
                      date(row.getLong(0)).getMonth().getDisplayName(TextStyle.SHORT, Locale.US)),
          define("make_date(INT year, INT month, INT day) -> DATE", "Builds a date.")
              .mayFail()
              .rows(row -> Micros.days(LocalDate.of(row.getInt(0), row.getInt(1), row.getInt(2)))),
          define("date_add|dateadd(DATE, INT days) -> DATE", "Moves a date later.")
              .monotone()
              .bind(call -> Arithmetic.addLongs(call, 1, Integer.MAX_VALUE)),
          define("date_sub(DATE, INT days) -> DATE", "Moves a date earlier.")
              .monotone()
              .bind(call -> Arithmetic.addLongs(call, -1, Integer.MAX_VALUE)),
          define("datediff|date_diff(DATE end, DATE start) -> INT", "The days from start to end.")
              .with(Trait.ADDITIVE)
              .onRanges(NumberRules.ofNearDates(Monotone.IN_ALL))
              .longs((end, start) -> (int) (end - start)),
          define(
                  "add_months(DATE, INT months) -> DATE",
                  "Adds months, stopping at the end of a shorter one.")
              .monotone()
              .mayFail()
              .longs(Micros::addMonthsToDate),
          define("last_day(DATE) -> DATE", "The last day of the month.")
              .onRanges(NumberRules.ofNearDates(Monotone.IN_ALL))
              .longs(days -> adjust(days, TemporalAdjusters.lastDayOfMonth())),
          define(
                  "next_day(DATE, STRING weekday) -> DATE",
                  "The first later date on a day such as `'Mon'`.")
              .onRanges(NumberRules.ofNearDates(Monotone.in(0)))
              .bind(
                  call -> {
                    Prepared<TemporalAdjuster> next =
                        Prepared.of(call, 1, name -> TemporalAdjusters.next(dayNamed(name)));
                    return call.rows(row -> adjust(row.getLong(0), next.get(row)));
                  }),
          define(
                  "trunc(DATE, STRING unit) -> DATE",
                  "The first day of the `year`, `quarter`, `month` or `week`.")
              .onRanges(Monotone.in(0))
              .bind(
                  call -> {
                    Prepared<Optional<CalendarUnit>> unit =
                        Prepared.of(
                            call,
                            1,
                            name ->
                                CalendarUnit.forTruncation(name)
                                    .filter(CalendarUnit::isLongerThanDay));
                    return call.rows(
                        row ->
                            unit.get(row)
                                .map(found -> found.firstDay(row.getLong(0)))
                                .orElse(null));
                  }),
          define("unix_date(DATE) -> INT", "The days since 1970-01-01.").body(Body.IDENTITY),
          define("date_from_unix_date(INT days) -> DATE", "The reverse of `unix_date`.")
              .body(Body.IDENTITY));

  private DateFunctions() {}

  private static LocalDate date(long days) {
    return LocalDate.ofEpochDay(days);
  }

  private static long adjust(long days, TemporalAdjuster adjuster) {
    return (int) date(days).with(adjuster).toEpochDay();
  }

  private static DayOfWeek dayNamed(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    for (DayOfWeek day : DayOfWeek.values()) {
      if (day.name().equals(upper)
          || ((upper.length() == 2 || upper.length() == 3) && day.name().startsWith(upper))) {
        return day;
      }
    }
    throw SqlState.BAD_ARGUMENT.error("'%s' is not a day of the week", name);
  }
}

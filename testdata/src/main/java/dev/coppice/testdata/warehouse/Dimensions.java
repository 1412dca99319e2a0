package dev.coppice.testdata.warehouse;

import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The small tables that sales and clicks refer to. */
final class Dimensions {
  static final int STORES = 500;

  private static final List<String> REGIONS = List.of("north", "south", "east", "west", "central");

  /** The fiscal year starts in April, and is named after the year in which it ends. */
  private static final int FISCAL_LEAD_MONTHS = 9;

  private Dimensions() {}

  static int dateId(LocalDate day) {
    return day.getYear() * 10_000 + day.getMonthValue() * 100 + day.getDayOfMonth();
  }

  static @Nullable String holiday(LocalDate day) {
    LocalDate thanksgiving =
        day.with(Month.NOVEMBER).with(TemporalAdjusters.dayOfWeekInMonth(4, DayOfWeek.THURSDAY));
    if (day.equals(thanksgiving.plusDays(1))) {
      return "Black Friday";
    }
    return day.getMonth() == Month.DECEMBER && day.getDayOfMonth() == 25 ? "Christmas" : null;
  }

  static void writeDates(Path folder, List<LocalDate> days) {
    RowWriter.writeFile(
        folder,
        """
        required int32 date_id; required int32 calendar_date (DATE);
        required int32 year; required int32 month; required int32 day; required int32 quarter;
        required int32 year_month; required binary day_of_week (STRING);
        required binary fiscal_quarter (STRING); optional binary holiday (STRING);
        """,
        days.size(),
        (row, values) -> {
          LocalDate day = days.get(row);
          LocalDate fiscal = day.plusMonths(FISCAL_LEAD_MONTHS);
          values
              .addInt(dateId(day))
              .addInt((int) day.toEpochDay())
              .addInt(day.getYear())
              .addInt(day.getMonthValue())
              .addInt(day.getDayOfMonth())
              .addInt(day.get(IsoFields.QUARTER_OF_YEAR))
              .addInt(dateId(day) / 100)
              .addString(day.getDayOfWeek().name().substring(0, 3).toLowerCase(Locale.ROOT))
              .addString("FY" + fiscal.getYear() + "-Q" + fiscal.get(IsoFields.QUARTER_OF_YEAR))
              .addString(holiday(day));
        });
  }

  static void writeStores(Path folder) {
    RowWriter.writeFile(
        folder,
        "required int32 store_id; required binary store_name (STRING);"
            + " required binary region (STRING);",
        STORES,
        (id, values) ->
            values.addInt(id).addString("Store " + id).addString(REGIONS.get(id % REGIONS.size())));
  }

  static void writeProducts(Path folder, int count, SplittableRandom random) {
    RowWriter.writeFile(
        folder,
        """
        required int32 product_id; required binary product_name (STRING);
        required binary category (STRING); required binary brand (STRING);
        """,
        count,
        (id, values) ->
            values
                .addInt(id)
                .addString("Product " + HexFormat.of().toHexDigits(random.nextLong(), 10))
                .addString("category-" + random.nextInt(25))
                .addString("brand-" + random.nextInt(800)));
  }
}

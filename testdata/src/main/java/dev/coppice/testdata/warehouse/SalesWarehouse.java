package dev.coppice.testdata.warehouse;

import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * A star schema for the years 2016 to 2025: {@code sales} by year and month, {@code clicks} by
 * year, month, day and hour, and the dimensions {@code dates}, {@code stores} and {@code products}.
 * The same scale and seed always give the same rows.
 *
 * <pre>{@code
 * SalesWarehouse.atScale(0.1).write(folder, (written, total) -> {});
 * }</pre>
 */
public final class SalesWarehouse {
  private static final List<LocalDate> DAYS =
      LocalDate.of(2016, 1, 1).datesUntil(LocalDate.of(2026, 1, 1)).toList();
  private static final List<String> CHANNELS = List.of("web", "store", "app", "phone");
  private static final int HOURS = 24;
  private static final int CLICKS_PER_HOUR = 60;

  private static final String SALES_FIELDS =
      """
      required int64 sale_id; required int32 sale_date (DATE); required int32 date_id;
      required int32 store_id; required int32 product_id; required int32 customer_id;
      required int32 quantity; required int64 amount (DECIMAL(12,2)); required double discount;
      required binary channel (STRING); optional binary coupon (STRING);
      """;
  private static final String CLICKS_FIELDS =
      """
      required int64 clicked_at (TIMESTAMP(MICROS,false));
      required int32 customer_id; required int32 product_id;
      """;

  private final double scale;
  private final long seed;
  private final Predicate<LocalDate> hasClicks;
  private final int salesPerDay;
  private final int products;
  private final int customers;

  /** Hears how many sales are written, after each month. It is never called twice at once. */
  public interface Progress {
    void report(long written, long total);
  }

  private SalesWarehouse(double scale, long seed, Predicate<LocalDate> hasClicks) {
    this.scale = scale;
    this.seed = seed;
    this.hasClicks = hasClicks;
    this.salesPerDay = Math.toIntExact(Math.max(1, Math.round(6_570 * scale)));
    this.products = (int) Math.max(100, 50_000 * Math.min(1, scale));
    this.customers = (int) Math.max(1_000, 2_000_000 * scale);
  }

  /**
   * Scale 1 is 24 million sales, and no scale gives fewer than one a day. As each day of clicks
   * takes 24 files, only the holidays of the last two years have them, unless more are asked for.
   */
  public static SalesWarehouse atScale(double scale) {
    return new SalesWarehouse(
        scale, 0, day -> day.getYear() >= 2024 && Dimensions.holiday(day) != null);
  }

  public SalesWarehouse withSeed(long newSeed) {
    return new SalesWarehouse(scale, newSeed, hasClicks);
  }

  public SalesWarehouse withClicksOn(Predicate<LocalDate> days) {
    return new SalesWarehouse(scale, seed, days);
  }

  public long salesRows() {
    return (long) salesPerDay * DAYS.size();
  }

  /** Writes the tables under a folder, on all cores, and returns the folder. */
  public Path write(Path folder, Progress progress) {
    Dimensions.writeDates(folder.resolve("dates"), DAYS);
    Dimensions.writeStores(folder.resolve("stores"));
    Dimensions.writeProducts(folder.resolve("products"), products, random(0));
    DAYS.parallelStream().filter(hasClicks).forEach(day -> writeClicks(folder, day));
    AtomicLong written = new AtomicLong();
    DAYS.stream().map(YearMonth::from).distinct().toList().parallelStream()
        .forEach(
            month -> {
              int rows = writeSales(folder, month);
              synchronized (written) {
                progress.report(written.addAndGet(rows), salesRows());
              }
            });
    return folder;
  }

  private int writeSales(Path warehouse, YearMonth month) {
    int firstDateId = Dimensions.dateId(month.atDay(1));
    int firstDay = (int) month.atDay(1).toEpochDay();
    long idsPerDay = salesPerDay <= 1_000_000 ? 1_000_000 : 1_000_000_000;
    int rows = Math.multiplyExact(salesPerDay, month.lengthOfMonth());
    SplittableRandom random = random(firstDateId / 100);
    RowWriter.writeFile(
        warehouse.resolve("sales/year=" + month.getYear() + "/month=" + month.getMonthValue()),
        SALES_FIELDS,
        rows,
        (row, values) -> {
          int day = row / salesPerDay;
          values
              .addLong((firstDateId + day) * idsPerDay + row % salesPerDay)
              .addInt(firstDay + day)
              .addInt(firstDateId + day)
              .addInt(random.nextInt(Dimensions.STORES))
              .addInt(random.nextInt(products))
              .addInt(random.nextInt(customers))
              .addInt(random.nextInt(1, 11))
              .addLong(random.nextInt(50_000))
              .addDouble(random.nextInt(31) / 100.0)
              .addString(CHANNELS.get(random.nextInt(CHANNELS.size())))
              .addString(random.nextInt(10) == 0 ? "SAVE-" + random.nextInt(100_000) : null);
        });
    return rows;
  }

  private void writeClicks(Path warehouse, LocalDate day) {
    Path month =
        warehouse.resolve("clicks/year=" + day.getYear() + "/month=" + day.getMonthValue());
    SplittableRandom random = random(Dimensions.dateId(day));
    for (int hour = 0; hour < HOURS; hour++) {
      long start = TimeUnit.HOURS.toMicros(day.toEpochDay() * HOURS + hour);
      RowWriter.writeFile(
          month.resolve("day=" + day.getDayOfMonth() + "/hour=" + hour),
          CLICKS_FIELDS,
          CLICKS_PER_HOUR,
          (minute, values) ->
              values
                  .addLong(start + TimeUnit.MINUTES.toMicros(minute))
                  .addInt(random.nextInt(customers))
                  .addInt(random.nextInt(products)));
    }
  }

  /** Each part has its own stream, so the order in which threads write them doesn't matter. */
  private SplittableRandom random(int part) {
    return new SplittableRandom((seed << 32) + part);
  }
}

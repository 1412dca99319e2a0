package dev.coppice.testdata.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SalesWarehouseTest {
  private static final String MARCH = "sales/year=2025/month=3/part-0.parquet";

  @TempDir Path folder;

  @Test
  void theSeedDecidesTheRowsAndProgressReachesTheTotal() throws IOException {
    SalesWarehouse warehouse = SalesWarehouse.atScale(0.001).withClicksOn(day -> false);
    List<Long> reports = new ArrayList<>();
    Path first = warehouse.write(folder.resolve("a"), (written, total) -> reports.add(written));
    Path again = warehouse.write(folder.resolve("b"), (written, total) -> {});
    Path other = warehouse.withSeed(1).write(folder.resolve("c"), (written, total) -> {});

    assertThat(reports).hasSize(120).isSorted().endsWith(7L * 3_653);
    assertThat(Files.mismatch(first.resolve(MARCH), again.resolve(MARCH))).isEqualTo(-1);
    assertThat(Files.mismatch(first.resolve(MARCH), other.resolve(MARCH))).isNotEqualTo(-1);
  }

  @Test
  void blackFridayFollowsTheFourthThursday() {
    assertThat(Dimensions.holiday(LocalDate.of(2024, 11, 29))).isEqualTo("Black Friday");
    assertThat(Dimensions.holiday(LocalDate.of(2024, 11, 22))).isNull();
  }
}

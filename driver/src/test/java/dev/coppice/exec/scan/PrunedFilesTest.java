package dev.coppice.exec.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.testdata.warehouse.SalesWarehouse;
import dev.coppice.testing.Warehouses;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pruned files are never read: with their pages destroyed, the answer stays the same. */
class PrunedFilesTest {
  @TempDir Path warehouse;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(amount) FROM sales WHERE year = 2024 AND month = 3",
        "SELECT sum(amount) FROM sales WHERE sale_date BETWEEN DATE '2024-03-02' AND DATE '2024-03-09'",
        "SELECT sum(amount) FROM sales JOIN dates d USING (year, month) WHERE d.date_id = 20240315",
        "SELECT sum(amount) FROM sales JOIN dates d USING (date_id) WHERE d.calendar_date = DATE '2024-03-15'"
      })
  void answersWithoutThePagesOfPrunedFiles(String query) throws IOException, SQLException {
    SalesWarehouse.atScale(0.001).withClicksOn(day -> false).write(warehouse, (done, total) -> {});
    try (Connection connection = DriverManager.getConnection(Warehouses.url(warehouse))) {
      var before = Warehouses.rows(connection, query);
      try (Stream<Path> files = Files.walk(warehouse.resolve("sales"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          if (!file.startsWith(warehouse.resolve("sales/year=2024/month=3"))) {
            destroyPages(file);
          }
        }
      }
      assertThat(Warehouses.rows(connection, query))
          .isEqualTo(before)
          .hasSize(1)
          .doesNotContain("NULL");
      assertThatThrownBy(() -> Warehouses.rows(connection, "SELECT sum(amount) FROM sales"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining(".parquet");
    }
  }

  /** Overwrites everything between the opening magic number and the footer. */
  private static void destroyPages(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int footerLength =
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    Arrays.fill(bytes, 4, bytes.length - 8 - footerLength, (byte) 0xFF);
    Files.write(file, bytes);
  }
}

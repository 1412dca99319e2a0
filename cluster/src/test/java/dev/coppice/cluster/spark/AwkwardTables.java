package dev.coppice.cluster.spark;

import dev.coppice.testdata.parquet.ParquetFile;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Tables that Spark, left to itself, would read in another way than Coppice. */
final class AwkwardTables {
  private AwkwardTables() {}

  static void write(Path warehouse) {
    writeKinds(warehouse.resolve("kinds/part-0.parquet"));
    writeDrift(warehouse.resolve("drift"));
    List<String> folders =
        List.of(
            "a b",
            "a%2Fb%3Ac",
            "100%",
            "[x]",
            "x",
            "{y,z}",
            "*",
            "q?",
            "back\\slash",
            "1+1#2",
            "it's",
            "",
            "NULL",
            "__HIVE_DEFAULT_PARTITION__");
    for (int i = 0; i < folders.size(); i++) {
      // The files' own column k is overruled by the folder.
      ParquetFile.of("required int32 id; optional binary k (STRING);")
          .row(i, "stale")
          .write(warehouse.resolve("odd/k=" + folders.get(i) + "/000000_0"));
    }
    ParquetFile.of("required double x;")
        .row(1.0)
        .row(Double.NaN)
        .row(2.0)
        .write(warehouse.resolve("nans/part-0.parquet"));
    ParquetFile.of(
            "required int32 id; required int64 at (TIMESTAMP(NANOS,true)); required int64 clock (TIME(MICROS,false));")
        .row(1, 1_500L, 2L)
        .write(warehouse.resolve("unusual/part-0.parquet"));
  }

  private static void writeKinds(Path file) {
    ParquetFile.of(
            """
            required int32 id; optional boolean flag; optional int32 tiny (INTEGER(8,true));
            optional int32 small (INTEGER(16,true)); optional int32 n; optional int64 big;
            optional int32 uint (INTEGER(32,false)); optional float f; optional double x;
            optional int64 price (DECIMAL(10,2)); optional fixed_len_byte_array(16) wide (DECIMAL(30,5));
            optional binary s (STRING); optional binary raw; optional int32 d (DATE);
            optional int64 ts (TIMESTAMP(MICROS,true)); optional int64 ntz (TIMESTAMP(MILLIS,false));
            optional group numbers (LIST) { repeated group list { optional int32 element; } }
            optional group tags (MAP) { repeated group key_value { required binary key (STRING); optional int32 value; } }
            optional group point { optional int32 a; optional binary b (STRING); }
            """)
        .row(
            1,
            true,
            1,
            300,
            7,
            5_000_000_000L,
            -1,
            1.5f,
            0.25,
            new BigDecimal("19.99"),
            new BigDecimal("1234567890123456789012.34567"),
            " Grüße, a_b ",
            new byte[] {65, 66},
            LocalDate.of(2024, 2, 29),
            Instant.parse("2024-03-31T01:30:00.123456Z"),
            1_711_848_600_123L,
            Arrays.asList(3, null, 1),
            Map.of("k", 1),
            List.of(1, "one"))
        .row(
            2,
            false,
            -128,
            -300,
            -7,
            -9L,
            2,
            -0.0f,
            -2.5,
            new BigDecimal("-0.05"),
            new BigDecimal("-1.00000"),
            "",
            new byte[0],
            LocalDate.of(1500, 1, 1),
            Instant.parse("1969-12-31T23:59:59.5Z"),
            -1L,
            List.of(),
            Map.of(),
            Arrays.asList(null, null))
        .row(
            3,
            true,
            5,
            0,
            7,
            0L,
            0,
            Float.NaN,
            Double.NaN,
            new BigDecimal("2.50"),
            new BigDecimal("0.00001"),
            "it's ${x} \\ 😀",
            new byte[] {0},
            LocalDate.of(2021, 1, 3),
            Instant.parse("2021-10-31T00:30:00Z"),
            0L,
            List.of(7),
            Map.of("j", 2),
            List.of(3, ""))
        .row(Arrays.copyOf(new Object[] {4}, 19))
        .write(file);
  }

  private static void writeDrift(Path table) {
    ParquetFile.of(
            "required int32 id; optional int32 v; optional int32 m (DECIMAL(5,1)); optional group s { optional int32 a; optional int32 b; }")
        .row(1, 10, new BigDecimal("1.5"), List.of(1, 2))
        .write(table.resolve("day=2024-01-01/n=1/part-0.parquet"));
    ParquetFile.of(
            "required int64 ID; optional double v; optional int64 m (DECIMAL(12,3)); optional group s { optional int64 B; optional int32 c; } optional binary a.b`c (STRING);")
        .row(2L, 0.5, new BigDecimal("2.125"), List.of(5_000_000_000L, 3), "late")
        .row(3L, null, null, null, null)
        .write(table.resolve("day=2024-01-02/n=__HIVE_DEFAULT_PARTITION__/part-0.parquet"));
    ParquetFile.of("required int32 id;")
        .row(4)
        .write(table.resolve("n=02/day=2024-01-03/nested/data"));
  }
}

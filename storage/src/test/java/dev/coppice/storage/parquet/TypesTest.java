package dev.coppice.storage.parquet;

import static dev.coppice.storage.parquet.HandmadeFile.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import dev.coppice.testdata.parquet.ParquetFile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The mapping from Parquet's types to SQL's, and from a file's types to its table's. */
class TypesTest {
  private static final String LIST = "optional group x (LIST) { repeated group list { %s } }";

  @TempDir Path folder;

  private Path write(String fields, Object... values) {
    return write(Map.of(), fields, values);
  }

  private Path write(Map<String, String> metadata, String fields, Object... values) {
    return ParquetFile.of(fields)
        .rows(values.length, row -> Collections.singletonList(values[row]))
        .metadata(metadata)
        .write(folder.resolve("part-0"));
  }

  private static StructType struct(String name, DataType type) {
    return new StructType(List.of(new Field(name, type)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      optional int32 x (INTEGER(8,false));                                                    | SMALLINT
      optional int32 x (INTEGER(16,true));                                                    | SMALLINT
      optional int32 x (UINT_32);                                                             | BIGINT
      optional int64 x (UINT_64);                                                             | DECIMAL(20,0)
      optional int32 x (TIME(MILLIS,true));                                                   | TIME
      optional int64 x (TIMESTAMP(NANOS,false));                                              | TIMESTAMP_NTZ
      optional int96 x;                                                                       | TIMESTAMP
      optional int32 x (UNKNOWN);                                                             | VOID
      optional binary x;                                                                      | BINARY
      optional binary x (JSON);                                                               | STRING
      optional binary x (ENUM);                                                               | STRING
      optional binary x (BSON);                                                               | BINARY
      optional binary x (DECIMAL(50,2));                                                      | BINARY
      optional fixed_len_byte_array(12) x (INTERVAL);                                         | BINARY
      repeated int32 x;                                                                       | ARRAY<INT>
      repeated group x { required int32 a; }                                                  | ARRAY<STRUCT<a:INT>>
      optional group x (LIST) { repeated int32 item; }                                        | ARRAY<INT>
      optional group x (LIST) { repeated group bag { optional int32 array_element; } }        | ARRAY<INT>
      optional group x (LIST) { repeated group array { required int32 a; } }                  | ARRAY<STRUCT<a:INT>>
      optional group x (LIST) { repeated group x_tuple { required int32 a; } }                | ARRAY<STRUCT<a:INT>>
      optional group x (LIST) { repeated group e { required int32 a; required int32 b; } }    | ARRAY<STRUCT<a:INT,b:INT>>
      optional group x (LIST) { repeated group array (LIST) { repeated int32 array; } }       | ARRAY<ARRAY<INT>>
      optional group x (MAP_KEY_VALUE) { repeated group m { required int32 k; optional float v; } } | MAP<INT,FLOAT>
      optional group x (MAP) { repeated group key_value { required int32 key; } }             | MAP<INT,VOID>
      """)
  void mapsTypes(String field, String type) {
    Path path = write(field, (Object) null);
    assertThat(Scan.footer(path).schema()).hasToString("STRUCT<x:" + type + ">");
    assertThat(Scan.of(path).values())
        .containsExactly(field.startsWith("repeated") ? List.of() : null);
  }

  @Test
  void readsFilesWithOnlyTheOlderAnnotations() throws IOException {
    Path path = write("required int64 x (TIMESTAMP_MILLIS);", -1);
    assertThat(
            Scan.of(Scan.editFooter(path, footer -> footer.schema.get(1).unsetLogicalType()))
                .values())
        .containsExactly(-1000L);
  }

  @Test
  void failsOnlyTheColumnWhoseAnnotationMakesNoSense() throws IOException {
    Path path =
        ParquetFile.of("required double x; required int32 y;")
            .row(1.5, 2)
            .write(folder.resolve("odd"));
    Scan.editFooter(path, footer -> footer.schema.get(1).setConverted_type(ConvertedType.DATE));
    assertThat(Scan.as(path, "y", SimpleType.INT).values()).containsExactly(2L);
    assertThatThrownBy(() -> Scan.of(path)).hasMessageContainingAll("column x", "annotation");
  }

  @Test
  void readsHalfFloats() {
    Path path =
        write(
            "required fixed_len_byte_array(2) x (FLOAT16);",
            hex("003e"),
            hex("0080"),
            hex("0100"),
            hex("ff7b"),
            hex("00fc"),
            hex("007e"));
    assertThat(Scan.of(path).values())
        .containsExactly(1.5, -0.0, 0x1p-24, 65504.0, Double.NEGATIVE_INFINITY, Double.NaN);
  }

  @Test
  void readsInt96BeyondTheRangeOfNanoseconds() {
    Instant last = Instant.parse("9999-12-31T23:59:59Z");
    assertThat(Scan.of(write("required int96 x;", last, Instant.ofEpochSecond(0, -1))).values())
        .containsExactly(last.toEpochMilli() * 1000, -1L);
  }

  @Test
  void widensToTheTablesType() {
    Path ints = write("optional int32 x;", -7, null);
    assertThat(Scan.as(ints, "X", SimpleType.BIGINT).values()).containsExactly(-7L, null);
    assertThat(Scan.as(ints, "x", SimpleType.DOUBLE).values()).containsExactly(-7.0, null);
    assertThat(Scan.as(ints, "x", new DecimalType(12, 2)).values()).containsExactly(-700L, null);
    assertThat(Scan.as(ints, "x", new DecimalType(38, 20)).values())
        .containsExactly(new BigInteger("-700000000000000000000"), null);
    assertThat(Scan.as(ints, "other", SimpleType.STRING).values()).containsExactly(null, null);
    assertThat(Scan.as(write("required float x;", 0.1f), "x", SimpleType.DOUBLE).values())
        .containsExactly((double) 0.1f);
    assertThat(Scan.as(write("required int64 x (UINT_64);", -1), "x", SimpleType.DOUBLE).values())
        .containsExactly(0x1p64);
    assertThat(
            Scan.as(write("required int32 x (DECIMAL(2,1));", 95), "x", new DecimalType(5, 2))
                .values())
        .containsExactly(950L);
  }

  @Test
  void widensInsideNestedTypes() {
    Path ints = write(LIST.formatted("optional int32 element;"), Arrays.asList(1, null));
    assertThat(Scan.as(ints, "x", new ArrayType(SimpleType.DOUBLE)).values())
        .containsExactly(Arrays.asList(1.0, null));
    Path nulls =
        write(
            LIST.formatted("optional int32 element (UNKNOWN);"),
            Arrays.asList(null, null),
            List.of());
    assertThat(Scan.as(nulls, "x", new ArrayType(struct("a", SimpleType.STRING))).values())
        .containsExactly(Arrays.asList(null, null), List.of());
  }

  @Test
  void refusesToNarrowOrReinterpret() {
    Path path = write("optional int64 x;", Long.MAX_VALUE);
    for (DataType type :
        List.of(
            SimpleType.INT,
            SimpleType.TIMESTAMP,
            SimpleType.VOID,
            new DecimalType(18, 0),
            new ArrayType(SimpleType.BIGINT))) {
      assertThatThrownBy(() -> Scan.as(path, "x", type))
          .hasMessageContainingAll("part-0", "column x is BIGINT", "schema_merge=all");
    }
    assertThatThrownBy(() -> Scan.as(path, "x", new DecimalType(38, 30)))
        .hasMessageContaining("doesn't fit");
  }

  @Test
  void readsOnlyTheLeavesThatAreUsed() {
    Path path =
        write(
            "optional group x { optional int32 a; optional int32 b; }",
            List.of(1, 2),
            null,
            Arrays.asList(null, null));
    Scan onlyB =
        Scan.as(
            path,
            "x",
            new StructType(
                List.of(new Field("B", SimpleType.INT), new Field("a", SimpleType.VOID))));
    assertThat(onlyB.values())
        .containsExactly(Arrays.asList(2L, null), null, Arrays.asList(null, null));
    assertThat(onlyB.dataPages()).isEqualTo(1);
    List<Object> ofNull = Collections.singletonList(null);
    assertThat(Scan.as(path, "x", struct("added", SimpleType.STRING)).values())
        .containsExactly(ofNull, null, ofNull);
  }

  @Test
  void refusesOnlyTheNamesThatAreAmbiguous() {
    Path path =
        ParquetFile.of("required int32 a; required int32 A; required int32 b;")
            .row(1, 2, 3)
            .write(folder.resolve("twins"));
    assertThat(Scan.as(path, "b", SimpleType.INT).values()).containsExactly(3L);
    assertThatThrownBy(() -> Scan.as(path, "a", SimpleType.INT))
        .hasMessageContainingAll("twins", "ambiguous");
  }

  @Test
  void movesDatesOutOfTheLegacyCalendar() {
    // The Julian calendar's 0001-01-01 is two days before the Gregorian one.
    long first = LocalDate.of(1, 1, 1).toEpochDay();
    Path legacy =
        write(
            Map.of("org.apache.spark.version", "2.4.8"), "required int32 x (DATE);", first - 2, 0);
    assertThat(Scan.of(legacy).values()).containsExactly(first, 0L);
    assertThat(Scan.footer(legacy).bounds(0, new ColumnPath(List.of("x"), SimpleType.DATE)).min())
        .isEqualTo(first);
    assertThat(
            Scan.of(
                    write(
                        Map.of("org.apache.spark.version", "3.5.1"),
                        "required int32 x (DATE);",
                        first))
                .values())
        .containsExactly(first);
  }

  @Test
  void movesLegacyTimestampsOnlyIfTheirZoneIsKnown() {
    Instant first = Instant.parse("0001-01-01T00:00:00Z");
    Instant julian = first.minus(Duration.ofDays(2));
    Map<String, String> zoned =
        Map.of(
            "org.apache.spark.version",
            "3.5.1",
            "org.apache.spark.legacyINT96",
            "",
            "org.apache.spark.timeZone",
            "UTC");
    assertThat(Scan.of(write(zoned, "required int96 x;", julian)).values())
        .containsExactly(first.toEpochMilli() * 1000);
    Map<String, String> unzoned = Map.of("org.apache.spark.version", "3.0.1");
    assertThat(Scan.of(write(unzoned, "required int96 x;", Instant.EPOCH)).values())
        .containsExactly(0L);
    assertThatThrownBy(() -> Scan.of(write(unzoned, "required int96 x;", julian)))
        .hasMessageContaining("legacy calendar");
  }
}

package dev.coppice.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.testdata.parquet.ParquetFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which statistics are believed. */
class BoundsTest {
  private static final Bounds UNBOUNDED = new Bounds(null, null, false, true);

  @TempDir Path folder;

  private Path path;

  private void write(String field, Object... values) {
    path =
        ParquetFile.of(field)
            .rows(values.length, row -> Collections.singletonList(values[row]))
            .write(folder.resolve("part-0"));
  }

  private Bounds bounds(String name, DataType type) {
    return Scan.footer(path).bounds(0, Scan.in(name, type).column());
  }

  private Bounds bounds() {
    return bounds("x", Scan.footer(path).schema().fields().get(0).type());
  }

  private Bounds boundsAfter(Consumer<Statistics> edit) throws IOException {
    return boundsWithFooter(
        footer -> edit.accept(footer.row_groups.get(0).columns.get(0).meta_data.statistics));
  }

  private Bounds boundsWithFooter(Consumer<FileMetaData> edit) throws IOException {
    Scan.editFooter(path, edit);
    return bounds();
  }

  private static void deprecate(Statistics statistics) {
    statistics.setMin(statistics.getMin_value()).setMax(statistics.getMax_value());
    statistics.unsetMin_value();
    statistics.unsetMax_value();
  }

  @Test
  void convertsToTheTablesType() {
    write("optional int32 x;", 3, null, -1);
    assertThat(bounds("X", new DecimalType(12, 2))).isEqualTo(new Bounds(-100L, 300L, true, true));
    assertThat(bounds("x", SimpleType.DOUBLE)).isEqualTo(new Bounds(-1.0, 3.0, true, true));
    assertThat(bounds("x", SimpleType.STRING)).isEqualTo(Bounds.UNKNOWN);
    assertThat(bounds("absent", SimpleType.STRING)).isEqualTo(Bounds.ONLY_NULLS);
  }

  @Test
  void knowsNoMaximumWhileNaNIsPossible() throws IOException {
    write("required double x;", 1, 3);
    assertThat(boundsAfter(statistics -> statistics.setNan_count(0)))
        .isEqualTo(new Bounds(1.0, 3.0, false, true));
    assertThat(boundsAfter(statistics -> statistics.setNan_count(1)))
        .isEqualTo(new Bounds(1.0, null, false, true));
    assertThat(boundsAfter(Statistics::unsetNan_count))
        .isEqualTo(new Bounds(1.0, null, false, true));
    assertThat(
            boundsAfter(
                statistics -> statistics.setMax_value(HandmadeFile.hex("000000000000f87f"))))
        .isEqualTo(UNBOUNDED);
  }

  @Test
  void findsEitherZero() {
    write("required double x;", -0.0, -0.0);
    assertThat(Scan.of(path, Scan.in("x", SimpleType.DOUBLE, 0.0)).rows()).hasSize(2);
  }

  @Test
  void takesAMissingNullCountAsUnknown() throws IOException {
    write("optional int32 x;", 5);
    assertThat(bounds().mayHaveNulls()).isFalse();
    assertThat(boundsAfter(Statistics::unsetNull_count).mayHaveNulls()).isTrue();
    write("optional int32 x;", null, null);
    assertThat(bounds()).isEqualTo(Bounds.ONLY_NULLS);
    assertThat(boundsAfter(Statistics::unsetNull_count)).isEqualTo(Bounds.UNKNOWN);
  }

  @Test
  void usesDeprecatedBoundsOnlyForSignedNumbers() throws IOException {
    write("required int32 x;", 1, 2);
    assertThat(boundsAfter(BoundsTest::deprecate)).isEqualTo(new Bounds(1L, 2L, false, true));
    write("required int32 x (UINT_32);", 1, -1);
    assertThat(bounds()).isEqualTo(new Bounds(1L, 0xFFFF_FFFFL, false, true));
    assertThat(boundsAfter(BoundsTest::deprecate)).isEqualTo(UNBOUNDED);
    write("required binary x (STRING);", "az", "aé");
    assertThat(bounds()).isEqualTo(new Bounds(Bytes.of("az"), Bytes.of("aé"), false, true));
    assertThat(boundsAfter(BoundsTest::deprecate)).isEqualTo(UNBOUNDED);
  }

  @Test
  void ignoresBoundsInAnUnknownOrWrongOrder() throws IOException {
    write("required binary x (STRING);", "a", "b");
    assertThat(boundsWithFooter(FileMetaData::unsetColumn_orders)).isEqualTo(UNBOUNDED);
    write("required fixed_len_byte_array(3) x (DECIMAL(5,2));", BigDecimal.ONE, BigDecimal.TEN);
    assertThat(bounds()).isEqualTo(new Bounds(100L, 1000L, false, true));
    assertThat(
            boundsWithFooter(footer -> footer.setCreated_by("parquet-cpp version 1.5.1-SNAPSHOT")))
        .isEqualTo(UNBOUNDED);
    write("required int96 x;", Instant.EPOCH);
    assertThat(bounds()).isEqualTo(UNBOUNDED);
    write("required int32 x;", 1, 2);
    assertThat(boundsAfter(statistics -> statistics.setMin_value(HandmadeFile.ints(3))))
        .isEqualTo(UNBOUNDED);
    assertThat(boundsAfter(statistics -> statistics.setMin_value(new byte[2])))
        .isEqualTo(UNBOUNDED);
  }

  @Test
  void widensAShortenedMaximum() throws IOException {
    write("required binary x (STRING);", "apple", "pear");
    Bounds cut =
        boundsAfter(
            statistics ->
                statistics.setMax_value(Bytes.of("pe").array()).setIs_max_value_exact(false));
    assertThat(cut.max()).isEqualTo(Bytes.of("pf"));
  }

  @Test
  void followsStructsButNotLists() {
    path =
        ParquetFile.of(
                "required int32 id; optional group s { optional int32 id; } repeated int32 xs;")
            .row(1, List.of(9), List.of())
            .write(folder.resolve("nested"));
    assertThat(bounds("s.id", SimpleType.INT)).isEqualTo(new Bounds(9L, 9L, true, true));
    assertThat(bounds("s.absent", SimpleType.INT)).isEqualTo(Bounds.ONLY_NULLS);
    assertThat(bounds("xs", new ArrayType(SimpleType.INT))).isEqualTo(Bounds.UNKNOWN);
  }
}

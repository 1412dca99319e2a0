package dev.coppice.storage.parquet;

import static dev.coppice.storage.parquet.HandmadeFile.concat;
import static dev.coppice.storage.parquet.HandmadeFile.hex;
import static dev.coppice.storage.parquet.HandmadeFile.ints;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import dev.coppice.storage.type.Bytes;
import dev.coppice.testdata.parquet.ParquetFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Encodings, codecs and layouts of other writers, and pages that lie. */
class PagesTest {
  @TempDir Path folder;

  private Path path() {
    return folder.resolve("made.parquet");
  }

  private static HandmadeFile plainInts(FieldRepetitionType repetition) {
    return new HandmadeFile(repetition, Type.INT32, CompressionCodec.UNCOMPRESSED);
  }

  private List<Object> read(HandmadeFile file) throws IOException {
    return Scan.of(file.write(path())).values();
  }

  private List<Object> readTwoInts(CompressionCodec codec, int claimedSize, byte[] stored)
      throws IOException {
    DataPageHeader header = new DataPageHeader(2, Encoding.PLAIN, Encoding.RLE, Encoding.RLE);
    return read(new HandmadeFile(REQUIRED, Type.INT32, codec).page(header, claimedSize, stored));
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (GZIPOutputStream stream = new GZIPOutputStream(member)) {
      stream.write(bytes);
    }
    return member.toByteArray();
  }

  @Test
  void readsEveryMemberOfGzip() throws IOException {
    assertThat(readTwoInts(CompressionCodec.GZIP, 8, concat(gzip(ints(1)), gzip(ints(2)))))
        .containsExactly(1L, 2L);
  }

  @Test
  void readsZstdThatDeclaresAHugeWindow() throws IOException {
    for (int count : List.of(50, 500_000)) {
      ByteArrayOutputStream frame = new ByteArrayOutputStream();
      try (ZstdOutputStream stream = new ZstdOutputStream(frame).setLong(27)) {
        stream.write(ints(IntStream.range(0, count).map(i -> i % 3).toArray()));
      }
      DataPageHeader header = new DataPageHeader(count, Encoding.PLAIN, Encoding.RLE, Encoding.RLE);
      HandmadeFile file = new HandmadeFile(REQUIRED, Type.INT32, CompressionCodec.ZSTD);
      assertThat(read(file.page(header, 4 * count, frame.toByteArray())))
          .hasSize(count)
          .endsWith(2L, 0L, 1L);
    }
  }

  @Test
  void decompressesAPageThatIsWronglyMarkedUncompressed() throws IOException {
    byte[] stored = gzip(ints(1, 2));
    PageHeader header = new PageHeader(PageType.DATA_PAGE_V2, 8, stored.length);
    header.setData_page_header_v2(
        new DataPageHeaderV2(2, 0, 2, Encoding.PLAIN, 0, 0).setIs_compressed(false));
    assertThat(
            read(new HandmadeFile(REQUIRED, Type.INT32, CompressionCodec.GZIP).add(header, stored)))
        .containsExactly(1L, 2L);
  }

  @Test
  void readsBrotli() throws IOException {
    assertThat(
            readTwoInts(CompressionCodec.BROTLI, 8, concat(hex("700010"), ints(1, 2), hex("03"))))
        .containsExactly(1L, 2L);
  }

  @Test
  void tellsTheOlderLz4FramingsApart() throws IOException {
    String bare = "80 01000000 02000000";
    String first = "00000005 40 01000000";
    String second = "00000005 40 02000000";
    for (String page :
        List.of(
            bare,
            "00000008 00000009" + bare,
            "00000004" + first + "00000004" + second,
            "00000008" + first + second)) {
      assertThat(readTwoInts(CompressionCodec.LZ4, 8, hex(page))).containsExactly(1L, 2L);
    }
  }

  @Test
  void readsPagesThatCompressExtremely() {
    for (String codec : List.of("ZSTD", "GZIP", "LZ4_RAW", "SNAPPY")) {
      String text = "a".repeat(3 << 20);
      ParquetFile.of("required binary x (STRING);").row(text).codec(codec).write(path());
      assertThat(Scan.of(path()).values()).containsExactly(Bytes.of(text));
    }
  }

  @ParameterizedTest
  @EnumSource(names = "UNCOMPRESSED", mode = EnumSource.Mode.EXCLUDE)
  void allocatesNothingForAClaimedSize(CompressionCodec codec) {
    assertThatThrownBy(() -> readTwoInts(codec, Integer.MAX_VALUE, ints(1, 2)))
        .hasMessageContainingAll("made.parquet", codec.name());
  }

  @Test
  void readsBitPackedLevels() throws IOException {
    DataPageHeader header =
        new DataPageHeader(4, Encoding.PLAIN, Encoding.BIT_PACKED, Encoding.BIT_PACKED);
    assertThat(read(plainInts(OPTIONAL).page(header, 9, concat(hex("90"), ints(7, 8)))))
        .containsExactly(7L, null, null, 8L);
  }

  @Test
  void readsDeltaLengthStrings() throws IOException {
    // The lengths are 2, 0 and 1: deltas of -2 and 1, so 0 and 3 above the least.
    byte[] page = hex("8001 04 03 04  03 02ffffff 0c00000000000000  616263");
    HandmadeFile file = new HandmadeFile(REQUIRED, Type.BYTE_ARRAY, CompressionCodec.UNCOMPRESSED);
    assertThat(read(file.page(3, Encoding.DELTA_LENGTH_BYTE_ARRAY, page)))
        .containsExactly(Bytes.of("ab"), Bytes.of(""), Bytes.of("c"));
  }

  @Test
  void splitsIntegersIntoStreams() throws IOException {
    assertThat(
            read(
                plainInts(REQUIRED)
                    .page(2, Encoding.BYTE_STREAM_SPLIT, hex("01ff 01ff 00ff 00ff"))))
        .containsExactly(257L, -1L);
  }

  @Test
  void readsEmptyAndUncompressedPagesInACompressedChunk() throws IOException {
    HandmadeFile file =
        new HandmadeFile(OPTIONAL, Type.INT32, CompressionCodec.SNAPPY)
            .page(new DataPageHeaderV2(0, 0, 0, Encoding.PLAIN, 0, 0), hex(""))
            .page(new DataPageHeaderV2(1, 1, 1, Encoding.DELTA_BINARY_PACKED, 2, 0), hex("0200"))
            .add(new PageHeader(PageType.INDEX_PAGE, 1, 1), hex("00"))
            .page(
                new DataPageHeaderV2(1, 0, 1, Encoding.PLAIN, 2, 0).setIs_compressed(false),
                hex("0201 05000000"));
    assertThat(read(file)).containsExactly(null, 5L);
  }

  @Test
  void joinsARowThatSpansPages() throws IOException {
    HandmadeFile file =
        plainInts(REPEATED)
            .page(2, Encoding.PLAIN, concat(hex("02000000 0302  02000000 0401"), ints(1, 2)))
            .page(2, Encoding.PLAIN, concat(hex("02000000 0301  02000000 0301"), ints(3)));
    assertThat(Scan.of(file.write(path(), 2)).values())
        .containsExactly(List.of(1L, 2L, 3L), List.of());
  }

  @Test
  void readsAHeaderLongerThanAFetch() throws IOException {
    DataPageHeader header = new DataPageHeader(1, Encoding.PLAIN, Encoding.RLE, Encoding.RLE);
    header.setStatistics(new Statistics().setMax(new byte[3 << 20]));
    assertThat(read(plainInts(REQUIRED).page(header, 4, ints(9)))).containsExactly(9L);
  }

  @Test
  void readsIdsOfNoBitsAndRunsWithoutPadding() throws IOException {
    HandmadeFile file =
        plainInts(REQUIRED)
            .dictionary(3, ints(10, 20, 30))
            .page(2, Encoding.RLE_DICTIONARY, hex("00 03"))
            .page(2, Encoding.PLAIN_DICTIONARY, hex("08 03 0201"));
    assertThat(read(file)).containsExactly(10L, 10L, 30L, 20L);
  }

  @Test
  void forgivesWrongOffsetsOfOldWriters() throws IOException {
    plainInts(REQUIRED)
        .dictionary(1, ints(10))
        .page(8, Encoding.PLAIN_DICTIONARY, hex("01 0300"))
        .write(path());
    Scan.editFooter(
        path(),
        footer -> {
          footer.num_rows = 0;
          footer
                  .row_groups
                  .get(0)
                  .columns
                  .get(0)
                  .meta_data
                  .setDictionary_page_offset(0)
                  .total_compressed_size -=
              13;
        });
    assertThat(Scan.footer(path()).rows()).isEqualTo(8);
    assertThat(Scan.of(path()).values()).hasSize(8).containsOnly(10L);
  }

  @Test
  void refusesValuesThatThePageCannotBack() {
    assertThatThrownBy(() -> read(plainInts(REQUIRED).page(3, Encoding.PLAIN, ints(1, 2))))
        .hasMessageContaining("ends before its values");
    assertThatThrownBy(
            () ->
                read(
                    plainInts(REQUIRED)
                        .dictionary(1 << 30, ints(1))
                        .page(1, Encoding.RLE_DICTIONARY, hex("0002"))))
        .hasMessageContaining("claims 1073741824 entries");
    assertThatThrownBy(
            () ->
                read(
                    plainInts(REQUIRED)
                        .dictionary(1, ints(1))
                        .page(1, Encoding.RLE_DICTIONARY, hex("01 0201"))))
        .hasMessageContaining("outside its dictionary");
    assertThatThrownBy(
            () -> read(plainInts(REQUIRED).page(1, Encoding.RLE_DICTIONARY, hex("0002"))))
        .hasMessageContaining("dictionary that isn't there");
  }

  @Test
  void verifiesChecksums() throws IOException {
    for (boolean dictionary : List.of(true, false)) {
      ParquetFile.of("required binary x;")
          .rows(50, row -> List.of("intact"))
          .dictionary(dictionary)
          .write(path());
      Files.writeString(
          path(),
          Files.readString(path(), StandardCharsets.ISO_8859_1).replaceFirst("intact", "broken"),
          StandardCharsets.ISO_8859_1);
      assertThatThrownBy(() -> Scan.of(path()))
          .hasMessageContainingAll("made.parquet", "column x", "checksum");
    }
  }
}

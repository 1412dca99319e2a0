package dev.coppice.storage.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** A file of one column, x, put together page by page, for what parquet-hadoop never writes. */
final class HandmadeFile {
  private final SchemaElement column;
  private final CompressionCodec codec;
  private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
  private int values;

  HandmadeFile(FieldRepetitionType repetition, Type type, CompressionCodec codec) {
    this.column = new SchemaElement("x").setType(type).setRepetition_type(repetition);
    this.codec = codec;
    pages.writeBytes("PAR1".getBytes(StandardCharsets.US_ASCII));
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  static byte[] ints(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(values);
    return bytes.array();
  }

  static byte[] concat(byte[]... parts) {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(whole::writeBytes);
    return whole.toByteArray();
  }

  HandmadeFile dictionary(int count, byte[] stored) throws IOException {
    PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, stored.length, stored.length);
    return add(
        header.setDictionary_page_header(new DictionaryPageHeader(count, Encoding.PLAIN)), stored);
  }

  HandmadeFile page(int count, Encoding encoding, byte[] stored) throws IOException {
    return page(
        new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE), stored.length, stored);
  }

  HandmadeFile page(DataPageHeader data, int expandedSize, byte[] stored) throws IOException {
    return add(
        new PageHeader(PageType.DATA_PAGE, expandedSize, stored.length).setData_page_header(data),
        stored);
  }

  HandmadeFile page(DataPageHeaderV2 data, byte[] stored) throws IOException {
    return add(
        new PageHeader(PageType.DATA_PAGE_V2, stored.length, stored.length)
            .setData_page_header_v2(data),
        stored);
  }

  HandmadeFile add(PageHeader header, byte[] stored) throws IOException {
    values += header.isSetData_page_header() ? header.data_page_header.num_values : 0;
    values += header.isSetData_page_header_v2() ? header.data_page_header_v2.num_values : 0;
    Util.writePageHeader(header, pages);
    pages.write(stored);
    return this;
  }

  Path write(Path path) throws IOException {
    return write(path, values);
  }

  Path write(Path path, int rows) throws IOException {
    int size = pages.size() - 4;
    ColumnMetaData chunk =
        new ColumnMetaData(column.type, List.of(), List.of("x"), codec, values, size, size, 4);
    RowGroup group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, rows);
    List<SchemaElement> schema = List.of(new SchemaElement("row").setNum_children(1), column);
    return Scan.write(path, pages.toByteArray(), new FileMetaData(1, schema, rows, List.of(group)));
  }
}

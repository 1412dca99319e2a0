package dev.coppice.storage.parquet;

import dev.coppice.storage.cache.SharedCache;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.format.FileDescription;
import dev.coppice.storage.format.ReadMemory;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.parquet.column.ChunkDecoder;
import dev.coppice.storage.parquet.column.Projection;
import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.parquet.metadata.Chunk;
import dev.coppice.storage.parquet.metadata.ChunkTable;
import dev.coppice.storage.parquet.metadata.FooterParser;
import dev.coppice.storage.parquet.metadata.Summary;
import dev.coppice.storage.parquet.page.FileSource;
import dev.coppice.storage.parquet.schema.Calendars;
import dev.coppice.storage.parquet.schema.Conversion;
import dev.coppice.storage.parquet.schema.FileSchema;
import dev.coppice.storage.parquet.schema.Group;
import dev.coppice.storage.parquet.schema.LeafColumn;
import dev.coppice.storage.parquet.schema.Repeated;
import dev.coppice.storage.parquet.schema.SchemaNode;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** What a file says about itself, in a compact form. Its pieces are row groups. */
public final class Footer implements FileDescription {

  private static final int BYTES_PER_FILE = 400;
  private static final int BYTES_PER_SCHEMA_ELEMENT = 400;
  private static final int DICTIONARY_HEADER_BYTES = 14;

  private static final SharedCache<DataFile, Footer> FOOTERS =
      new SharedCache<>((file, footer) -> footer.retainedBytes);
  private static final SharedCache<List<SchemaElement>, FileSchema> SCHEMAS =
      new SharedCache<>((elements, schema) -> (long) elements.size() * BYTES_PER_SCHEMA_ELEMENT);

  private final FileSchema schema;
  private final Calendars calendars;
  private final ChunkTable chunks;
  private final long[] rowCounts;
  private final long rows;
  private final long fileSize;
  private final long retainedBytes;

  private Footer(FooterParser parser, long fileSize) {
    this.fileSize = fileSize;
    List<SchemaElement> elements = parser.schemaElements();
    boolean isNewSchema = SCHEMAS.getIfPresent(elements) == null;
    schema = SCHEMAS.get(elements, FileSchema::new);
    calendars = parser.calendars();
    chunks = parser.chunks(schema);
    rowCounts = parser.rowCounts();
    long total = 0;
    for (long count : rowCounts) {
      total = Math.addExact(total, count);
    }
    rows = total;
    // A schema outlives its own cache entry in the footers that share it, so the first pays for it.
    long schemaBytes = isNewSchema ? (long) elements.size() * BYTES_PER_SCHEMA_ELEMENT : 0;
    retainedBytes = BYTES_PER_FILE + schemaBytes + chunks.retainedBytes() + 8L * rowCounts.length;
  }

  private Footer(Footer stored, FileSchema schema) {
    this.schema = schema;
    calendars = stored.calendars;
    chunks = stored.chunks;
    rowCounts = stored.rowCounts;
    rows = stored.rows;
    fileSize = stored.fileSize;
    retainedBytes = stored.retainedBytes;
  }

  /** Returns the same file under other names and types, which statistics and readers then go by. */
  public Footer seenAs(FileSchema stated) {
    return new Footer(this, stated);
  }

  /** Returns the file's footer, from a cache that is bounded in bytes and shared by the JVM. */
  public static Footer of(DataFile file) {
    return of(file, () -> {});
  }

  /** Also tells {@code onFetch} of each read that it takes. */
  public static Footer of(DataFile file, Runnable onFetch) {
    Footer footer = FOOTERS.getIfPresent(file);
    if (footer == null) {
      try {
        footer = new Footer(new FooterParser(file, onFetch), file.size());
      } catch (RuntimeException e) {
        throw FormatException.explain(e, file.location());
      }
      FOOTERS.put(file, footer);
    }
    return footer;
  }

  @Override
  public StructType schema() {
    return schema.root().type();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public int pieces() {
    return rowCounts.length;
  }

  @Override
  public OptionalLong rows(int rowGroup) {
    return OptionalLong.of(rowCounts[rowGroup]);
  }

  public long rowsBefore(int rowGroup) {
    return Arrays.stream(rowCounts, 0, rowGroup).sum();
  }

  public long rowCount(int rowGroup) {
    return rowCounts[rowGroup];
  }

  @Override
  public Bounds bounds(int rowGroup, ColumnPath column) {
    LeafColumn leaf = leaf(column);
    if (leaf == null || leaf.type() == SimpleType.VOID) {
      return boundsIfUnstored(column);
    }
    Conversion conversion = boundsConversion(leaf, column);
    return conversion == null
        ? Bounds.UNKNOWN
        : chunks.summary(rowGroup, leaf).toBounds(leaf, conversion);
  }

  @Override
  public Bounds extremes(int rowGroup, ColumnPath column) {
    Bounds bounds = bounds(rowGroup, column);
    LeafColumn leaf = leaf(column);
    if (leaf == null) {
      return bounds.isSingle() ? bounds : Bounds.UNKNOWN;
    }
    return chunks.summary(rowGroup, leaf).keepExact(bounds, leaf);
  }

  @Override
  public OptionalLong valueCount(int rowGroup, ColumnPath column) {
    Bounds bounds = bounds(rowGroup, column);
    long rows = rowCounts[rowGroup];
    if (!bounds.mayHaveValues() || !bounds.mayHaveNulls()) {
      return OptionalLong.of(bounds.mayHaveValues() ? rows : 0);
    }
    LeafColumn leaf = leaf(column);
    long nulls = leaf == null || leaf.isNested() ? -1 : chunks.summary(rowGroup, leaf).nulls();
    // A chunk that has bounds has values, whatever its count says.
    return nulls > 0 && nulls < rows ? OptionalLong.of(rows - nulls) : OptionalLong.empty();
  }

  /** Guesses the distinct values in a row group, from its statistics or its dictionary's size. */
  @Override
  public OptionalLong distinctEstimate(int rowGroup, ColumnPath column) {
    LeafColumn leaf = leaf(column);
    if (leaf == null) {
      return OptionalLong.empty();
    }
    Summary summary = chunks.summary(rowGroup, leaf);
    Chunk chunk = chunks.chunk(rowGroup, leaf);
    long distinct = summary.distinct();
    if (distinct <= 0
        && chunk.dictionaryBytes() > 0
        && chunk.dictionaryBytes() < chunk.pages().length()) {
      // Ids hardly compress, so what compression saved is taken to be the dictionary's.
      long bytes =
          chunk.dictionaryBytes()
              + Math.min(
                  chunk.uncompressedBytes() - chunk.pages().length(), chunk.dictionaryBytes());
      Bytes sample = summary.max();
      int width =
          leaf.width() > 0
              ? leaf.width()
              : Integer.BYTES + (sample == null ? 8 : sample.array().length);
      distinct = Math.max(1, (bytes - DICTIONARY_HEADER_BYTES) / width);
    }
    return distinct > 0
        ? OptionalLong.of(Math.min(distinct, rowCount(rowGroup)))
        : OptionalLong.empty();
  }

  @Override
  public Extents extents(int rowGroup, List<Field> columns) {
    Extents extents = new Extents(new ArrayList<>(), new ArrayList<>());
    try {
      for (ChunkDecoder leaf :
          new Projection(
                  columns,
                  schema,
                  calendars,
                  this::holdsOnlyNulls,
                  new FileSource(ReadMemory.UNLIMITED))
              .leaves()) {
        Chunk chunk = chunk(rowGroup, leaf.leaf());
        extents.values().add(chunk.pages());
        extents.indexes().add(chunk.columnIndex());
        extents.indexes().add(chunk.offsetIndex());
        if (chunk.bloomFilterStart() > 0) {
          extents.indexes().add(BloomFilter.firstFetch(chunk.bloomFilterStart(), fileSize));
        }
      }
      return extents;
    } catch (FormatException | CoppiceException leftForTheReaderToReport) {
      return Extents.NONE;
    }
  }

  @Override
  public boolean holdsOnlyNulls(List<String> path) {
    SchemaNode node = schema.root();
    for (String name : path) {
      if (node instanceof Repeated list && list.type() instanceof ArrayType) {
        node = list.element();
      } else {
        node = node instanceof Repeated map ? map.element() : node;
        node = node instanceof Group group && !group.isAmbiguous(name) ? group.child(name) : null;
      }
    }
    return node != null && holdsOnlyNulls(node);
  }

  /** A list or a struct may be there with nothing in it, which statistics don't tell from NULL. */
  boolean holdsOnlyNulls(SchemaNode node) {
    for (int rowGroup = 0; rowGroup < pieces(); rowGroup++) {
      if (rowCounts[rowGroup] > 0
          && !(node instanceof LeafColumn leaf && chunks.summary(rowGroup, leaf).isAllNull(leaf))) {
        return false;
      }
    }
    return true;
  }

  public FileSchema fileSchema() {
    return schema;
  }

  public Calendars calendars() {
    return calendars;
  }

  boolean hasPageIndexes() {
    return chunks.hasPageIndexes();
  }

  Chunk chunk(int rowGroup, LeafColumn leaf) {
    return chunks.chunk(rowGroup, leaf);
  }

  /** Returns null if the leaf doesn't fit the column's type. */
  @Nullable Conversion boundsConversion(LeafColumn leaf, ColumnPath column) {
    return Conversion.of(leaf, calendars.keepingOrder(), column.type());
  }

  /** Returns the primitive column, outside any list, that the path names, or null. */
  @Nullable LeafColumn leaf(ColumnPath column) {
    SchemaNode node = schema.root();
    for (String name : column.names()) {
      node = node instanceof Group group && !group.isAmbiguous(name) ? group.child(name) : null;
    }
    return node instanceof LeafColumn leaf ? leaf : null;
  }

  /** A path that is ambiguous or of the wrong shape is not absent: reading it has to fail. */
  private Bounds boundsIfUnstored(ColumnPath column) {
    SchemaNode node = schema.root();
    for (int depth = 0; depth < column.names().size(); depth++) {
      String name = column.names().get(depth);
      if (!(node instanceof Group group) || group.isAmbiguous(name)) {
        return Bounds.UNKNOWN;
      }
      node = group.child(name);
      if (node == null || node.type() == SimpleType.VOID) {
        Object fill = group.fill(name);
        if (fill == null) {
          return Bounds.ONLY_NULLS;
        }
        return fill instanceof List
            ? Bounds.UNKNOWN
            : new Bounds(fill, fill, group.definition() > 0, true);
      }
    }
    return Bounds.UNKNOWN;
  }
}

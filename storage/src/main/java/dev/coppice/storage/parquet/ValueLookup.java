package dev.coppice.storage.parquet;

import dev.coppice.storage.parquet.column.ChunkDecoder;
import dev.coppice.storage.parquet.encoding.FormatException;
import dev.coppice.storage.parquet.metadata.Chunk;
import dev.coppice.storage.parquet.page.FileSource;
import dev.coppice.storage.parquet.schema.Conversion;
import dev.coppice.storage.parquet.schema.LeafColumn;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnEvidence;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.predicate.ValueSet;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.FlatVector;
import java.util.List;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Looks for the values that a condition wants in a chunk's dictionary or bloom filter. */
final class ValueLookup implements ColumnEvidence {
  /** Up to this size the dictionary, which the scan needs anyway, is the cheaper of the two. */
  private static final int SMALL_DICTIONARY_BYTES = 8 << 10;

  /** Any condition is tried on a dictionary with this few entries, or this many rows for each. */
  private static final int FEW_ENTRIES = 256;

  private static final int MANY_ROWS_PER_ENTRY = 64;

  private final FileSource source;
  private final Footer footer;
  private final int rowGroup;
  private final List<ChunkDecoder> scanned;

  ValueLookup(FileSource source, Footer footer, int rowGroup, List<ChunkDecoder> scanned) {
    this.source = source;
    this.footer = footer;
    this.rowGroup = rowGroup;
    this.scanned = scanned;
  }

  @Override
  public Bounds bounds(ColumnPath column) {
    return footer.bounds(rowGroup, column);
  }

  @Override
  public boolean mayHold(ColumnPath column, ValueSet wanted) {
    try {
      return lookFor(column, wanted);
    } catch (FormatException e) {
      throw FormatException.explain(
          e, "the column " + String.join(".", column.names()) + " of " + source.location());
    }
  }

  private boolean lookFor(ColumnPath column, ValueSet wanted) {
    LeafColumn leaf = footer.leaf(column);
    if (leaf == null) {
      return true;
    }
    Chunk chunk = footer.chunk(rowGroup, leaf);
    if (chunk.dictionaryBytes() <= 0 && chunk.bloomFilterStart() <= 0) {
      return true;
    }
    Bounds bounds = bounds(column);
    if ((bounds.mayHaveNulls() && wanted.contains(null))
        || isWanted(bounds.min(), wanted)
        || isWanted(bounds.max(), wanted)) {
      return true;
    }
    List<Object> points = wanted.points(ValueSet.MAX_POINTS).orElse(null);
    if (points != null) {
      return mayHoldAny(leaf, chunk, column.type(), wanted, points);
    }
    long most = Math.max(FEW_ENTRIES, footer.rowCount(rowGroup) / MANY_ROWS_PER_ENTRY);
    FlatVector dictionary =
        chunk.dictionaryBytes() > 0 && footer.distinctEstimate(rowGroup, column).orElse(0) <= most
            ? dictionary(leaf, chunk, column.type())
            : null;
    return dictionary == null || dictionary.size() > most || wanted.containsAny(dictionary);
  }

  /** A bound is nearly always one of the chunk's values, so there is no use in looking further. */
  private static boolean isWanted(@Nullable Object bound, ValueSet wanted) {
    return bound != null && wanted.contains(bound);
  }

  private boolean mayHoldAny(
      LeafColumn leaf, Chunk chunk, DataType type, ValueSet wanted, List<Object> points) {
    boolean hasBloomFilter = chunk.bloomFilterStart() > 0 && isHashedAsIs(leaf, type);
    boolean prefersDictionary =
        chunk.dictionaryBytes() > 0
            && (!hasBloomFilter || chunk.dictionaryBytes() <= SMALL_DICTIONARY_BYTES);
    FlatVector dictionary = prefersDictionary ? dictionary(leaf, chunk, type) : null;
    if (dictionary != null) {
      return wanted.containsAny(dictionary);
    }
    if (!hasBloomFilter) {
      return true;
    }
    BloomFilter filter = new BloomFilter(source, chunk.bloomFilterStart());
    return points.stream().anyMatch(value -> filter.mayContain(leaf, value));
  }

  private boolean isHashedAsIs(LeafColumn leaf, DataType type) {
    boolean isFullWidth = leaf.type() != SimpleType.SMALLINT && leaf.type() != SimpleType.INT;
    boolean onlyNotationDiffers =
        leaf.form() == LeafColumn.Form.UUID
            || (leaf.form() == LeafColumn.Form.UNSIGNED && isFullWidth);
    return leaf.physical() != Type.BOOLEAN
        && (Conversion.of(leaf, footer.calendars(), type) == Conversion.NONE
            || (onlyNotationDiffers && leaf.type().equals(type)));
  }

  private @Nullable FlatVector dictionary(LeafColumn leaf, Chunk chunk, DataType type) {
    for (ChunkDecoder decoder : scanned) {
      if (decoder.reads(leaf, type)) {
        return decoder.dictionary();
      }
    }
    Conversion conversion = Conversion.of(leaf, footer.calendars(), type);
    ChunkDecoder decoder = new ChunkDecoder(leaf, type, conversion, source);
    decoder.open(chunk, footer.rowCount(rowGroup));
    return decoder.dictionary();
  }
}

package dev.coppice.storage.catalog;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.format.FileDescription;
import dev.coppice.storage.format.FileFormat;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.io.StoredFile;
import dev.coppice.storage.partition.KeyTexts;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.partition.PartitionKey;
import dev.coppice.storage.source.AsOf;
import dev.coppice.storage.source.Derivation;
import dev.coppice.storage.source.Snapshot;
import dev.coppice.storage.source.TableSource;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.StructType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A table as one look at its source and one connection's settings show it.
 *
 * @param listsLazily whether the keys are all declared, so that folders can wait for a query
 */
record TableVersion(
    SharedTable shared,
    TableView view,
    TableSource source,
    FooterSample sample,
    FileSchemas schemas,
    List<PartitionKey> keyColumns,
    List<Field> keys,
    List<Derivation> derivations,
    Snapshot snapshot,
    List<String> warnings,
    boolean listsLazily,
    Map<String, ColumnEstimate> estimates)
    implements Table {
  /**
   * Fails if the keys disagree. An emptied table keeps its previous columns.
   *
   * @param searches whether to read every footer, if there are few enough
   */
  static TableVersion of(
      SharedTable shared,
      TableView view,
      TableSource source,
      @Nullable TableVersion previous,
      boolean searches,
      Cancellation cancellation) {
    List<KeyTexts> texts = source.keys();
    TableSource.Stated log = source instanceof TableSource.Stated own ? own : null;
    List<StoredFile> files = log == null ? source.files() : List.of();
    boolean readsAll =
        view.options().mergeAllSchemas() || (searches && files.size() <= MOST_FILES_SEARCHED);
    FooterSample sample =
        new FooterSample(source.format(), files, readsAll, shared.footersRead, cancellation);
    StructType stated = source.schema();
    TableVersion kept = files.isEmpty() && stated == null ? previous : null;
    FileSchemas schemas =
        kept != null
            ? kept.schemas
            : new FileSchemas(
                source.format(),
                stated == null ? sample.schemas() : Map.of(stated, files),
                texts.stream().map(KeyTexts::name).toList());
    List<String> warnings = new ArrayList<>();
    Map<String, Derivation> promised = view.derivations();
    for (Derivation own : source.derivations()) {
      Derivation overruled = promised.put(own.key(), own);
      if (overruled != null) {
        warnings.add(
            overruled.origin() + " is ignored: " + view.name() + " derives that key itself");
      }
    }
    List<PartitionKey> typed =
        kept != null
            ? kept.keyColumns
            : log != null
                ? statedKeys(view, log, warnings)
                : typeKeys(view, texts, schemas, promised.keySet(), warnings);
    List<Field> keys = typed.stream().map(PartitionKey::field).toList();
    List<Derivation> derivations =
        keys.stream().map(key -> promised.remove(key.name())).filter(Objects::nonNull).toList();
    boolean knowsKeys = log != null || !files.isEmpty();
    for (Derivation unused : knowsKeys ? promised.values() : List.<Derivation>of()) {
      warnings.add(
          unused.origin() + " names " + unused.key() + ", which is no key of " + view.name());
    }
    Snapshot snapshot = source.snapshot(typed);
    warnings.addAll(0, snapshot.warnings());
    return new TableVersion(
        shared,
        view,
        source,
        sample,
        schemas,
        typed,
        keys,
        derivations,
        snapshot,
        warnings,
        log == null && view.declaresAll(texts),
        new ConcurrentHashMap<>());
  }

  private static List<PartitionKey> statedKeys(
      TableView view, TableSource.Stated log, List<String> warnings) {
    for (String key : view.declaredTypes().keySet()) {
      warnings.add(
          "partition_types is ignored for "
              + key
              + ": the log of "
              + view.name()
              + " states its types");
    }
    return log.keyFields().stream().map(PartitionKey::stated).toList();
  }

  private static List<PartitionKey> typeKeys(
      TableView view,
      List<KeyTexts> texts,
      FileSchemas schemas,
      Set<String> derived,
      List<String> warnings) {
    Map<String, DataType> declared = view.declaredTypes();

    List<PartitionKey> columns = new ArrayList<>();
    for (KeyTexts key : texts) {
      ZoneId zone = derived.contains(key.name()) ? ZoneOffset.UTC : view.options().zone();
      DataType type = declared.remove(key.name());
      columns.add(
          type != null
              ? PartitionKey.declared(key, type, zone)
              : PartitionKey.inferred(key, schemas.typeOfKey(key.name()), zone));
    }
    for (String unused : declared.keySet()) {
      warnings.add("partition_types names " + unused + ", which is no key of " + view.name());
    }
    return List.copyOf(columns);
  }

  @Override
  public List<PartitionKey> typedKeys() {
    return keyColumns;
  }

  @Override
  public List<Field> columns() {
    List<Field> columns = Table.super.columns();
    if (!isLogged()) {
      return columns;
    }
    Map<String, Integer> places = new HashMap<>();
    requireNonNull(source.schema()).fields().forEach(own -> places.put(own.name(), places.size()));
    return columns.stream()
        .sorted(Comparator.comparing(column -> places.getOrDefault(column.name(), places.size())))
        .toList();
  }

  @Override
  public boolean isLogged() {
    return source instanceof TableSource.Stated;
  }

  @Override
  public AsOf asOf() {
    return shared.asOf();
  }

  @Override
  public Table agreeingWith(Table other, Cancellation cancellation) {
    return isLogged()
            && other instanceof TableVersion earlier
            && earlier.source != source
            && earlier.shared.isSameAs(shared)
        ? of(shared, view, earlier.source, null, false, cancellation)
        : this;
  }

  @Override
  public boolean hasColumnsOf(Table other) {
    return this == other
        || (other instanceof TableVersion version
            && keys.equals(version.keys)
            && schemas.readsLike(version.schemas));
  }

  @Override
  public Table withRareColumns(Cancellation cancellation) {
    return mayHaveRareColumns() && snapshot.fileCount() <= MOST_FILES_SEARCHED
        ? shared.search(this, cancellation)
        : this;
  }

  @Override
  public boolean mayHaveRareColumns() {
    return source.schema() == null && !sample.isWhole();
  }

  @Override
  public TableName name() {
    return view.name();
  }

  @Override
  public List<Field> dataColumns() {
    return schemas.columns();
  }

  @Override
  public FileFormat format() {
    return source.format();
  }

  @Override
  public Selection select(PartitionFilter filter, long began, Cancellation cancellation) {
    if (source instanceof TableSource.Stated log) {
      List<Partition> admitted = snapshot.partitions(filter);
      log.checkAllowed(admitted);
      return new Selection(admitted, snapshot);
    }
    if (!(shared.source() instanceof TableSource.Walkable before)) {
      return new Selection(snapshot.partitions(filter), snapshot);
    }
    TableSource.Walked walked = before.walk(keyColumns, filter, listsLazily, began, cancellation);
    TableVersion now =
        walked == null ? null : shared.describe(view, before, walked.source(), cancellation);
    if (walked == null || now == null || !now.hasColumnsOf(this)) {
      throw new TableChangedException(name());
    }
    // After a change, the newer version knows values, and maybe folders, that the walk did not.
    boolean unchanged = now.source == source && walked.source() == source;
    return new Selection(
        unchanged ? walked.partitions() : now.snapshot.partitions(filter),
        now.snapshot,
        walked.listRequests());
  }

  @Override
  public long takeFootersRead() {
    return shared.footersRead.getAndSet(0);
  }

  @Override
  public double estimatedRows() {
    return source instanceof TableSource.Stated log ? log.rows() : sample.rowsIn(snapshot.bytes());
  }

  @Override
  public ColumnEstimate estimate(String column) {
    return estimates.computeIfAbsent(column.toLowerCase(Locale.ROOT), this::guess);
  }

  private ColumnEstimate guess(String column) {
    int key = new StructType(keys).indexOf(column);
    if (key >= 0) {
      return Estimates.ofKey(source.valuesOf(keyColumns.get(key)));
    }
    int position = new StructType(dataColumns()).indexOf(column);
    if (position < 0 || dataColumns().get(position).type().isNested()) {
      return Estimates.UNKNOWN;
    }
    Field field = dataColumns().get(position);
    return source instanceof TableSource.Stated log
        ? Estimates.ofColumn(field, log, snapshot.fileCount())
        : Estimates.ofColumn(field, format(), sample.files(), estimatedRows());
  }

  @Override
  public void checkReadable(List<Field> columns) {
    if (source instanceof TableSource.Stated log) {
      log.checkReadable(columns);
    }
  }

  @Override
  public void checkFits(DataFile file, FileDescription description, List<Field> columns) {
    checkReadable(columns);
    if (source.schema() == null) {
      schemas.checkFits(file, description, columns);
    }
  }

  /** Plans compare their tables often, and each version is made once. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return name().toString();
  }
}

package dev.coppice.storage.catalog;

import static java.util.stream.Collectors.joining;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.io.StoredFile;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.type.Field;
import dev.coppice.testdata.parquet.ParquetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Lays out real Parquet files in a fresh folder, and reads them through a catalog. */
abstract class WarehouseFixture {
  static final String ID = "required int32 id;";

  @TempDir Path folder;

  /** Writes a file of one row at each path. */
  void data(String... paths) {
    for (String path : paths) {
      ParquetFile.of(ID).row(1).write(folder.resolve(path));
    }
  }

  /** Writes a file with these optional columns, and one row of NULLs. */
  void columns(String path, String... fields) {
    String schema =
        Stream.of(fields)
            .map(field -> "optional " + field + (field.endsWith("}") ? "" : ";"))
            .collect(joining());
    ParquetFile.of(schema).row().write(folder.resolve(path));
  }

  void text(String path, String content) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), content);
  }

  void delete(String path) throws IOException {
    try (Stream<Path> paths = Files.walk(folder.resolve(path))) {
      for (Path inside : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(inside);
      }
    }
  }

  /** Until the clock moves on, every folder is listed again whether or not it changed. */
  static void letTheClockTick() throws InterruptedException {
    Thread.sleep(70);
  }

  Catalog catalog(CatalogOptions options) {
    return Catalog.open(folder.toString(), options);
  }

  Catalog catalog() {
    return catalog(CatalogOptions.DEFAULT);
  }

  Table table(String name, CatalogOptions options) {
    return catalog(options).find("main", name, Cancellation.NEVER).orElseThrow();
  }

  Table table(String name) {
    return table(name, CatalogOptions.DEFAULT);
  }

  static String describe(List<Field> fields) {
    return fields.stream().map(field -> field.name() + " " + field.type()).collect(joining(", "));
  }

  static List<Partition> select(Table table, PartitionFilter filter) {
    return table.select(filter, System.nanoTime(), Cancellation.NEVER).partitions();
  }

  static List<String> partitions(Table table, PartitionFilter filter) {
    return select(table, filter).stream().map(Partition::name).toList();
  }

  static List<String> partitions(Table table) {
    return partitions(table, PartitionFilter.ALL);
  }

  /** Returns each partition's boxed value of a key, as text. */
  static List<String> values(Table table, int key) {
    return select(table, PartitionFilter.ALL).stream()
        .map(partition -> Objects.toString(partition.key(key), "(null)"))
        .toList();
  }

  static List<DataFile> files(Table table) {
    return select(table, PartitionFilter.ALL).stream()
        .flatMap(partition -> partition.files().stream())
        .toList();
  }

  static List<String> fileNames(Table table) {
    return files(table).stream().map(file -> ((StoredFile) file).name()).toList();
  }

  static PartitionFilter keyIs(int key, long value) {
    return (folders, knownKeys, admitted) -> {
      for (int row = 0; knownKeys.get(key) && row < folders.size(); row++) {
        admitted[row] &= Objects.equals(folders.column(key).getBoxed(row), value);
      }
    };
  }
}

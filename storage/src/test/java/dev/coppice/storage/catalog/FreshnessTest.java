package dev.coppice.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.parquet.Footer;
import dev.coppice.storage.partition.PartitionFilter;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.testdata.parquet.ParquetFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FreshnessTest extends WarehouseFixture {
  private Table settled(String... files) throws InterruptedException {
    data(files);
    letTheClockTick();
    return table("t");
  }

  private static void assertChanged(Table table, PartitionFilter filter) {
    assertThatThrownBy(() -> select(table, filter)).isInstanceOf(TableChangedException.class);
  }

  @Test
  void seesFilesAndFoldersComeAndGo() throws Exception {
    Table table = settled("t/y=1/m=1/a", "t/y=1/m=1/plain/b", "t/y=2/m=1/c");
    data("t/y=1/m=1/plain/d", "t/y=1/m=2/e", "t/y=3/m=1/f");
    delete("t/y=2/m=1");
    delete("t/y=1/m=1/a");
    assertThat(fileNames(table)).containsExactly("b", "d", "e", "f");
    assertThat(table("t").snapshot().partitionCount()).isEqualTo(3);
  }

  @Test
  void looksAtAFolderOnceForAllTheScansOfAQuery() throws Exception {
    Table table = settled("t/k=1/a", "t/k=2/b");
    long began = System.nanoTime();
    letTheClockTick();
    table.select(keyIs(0, 1), began, Cancellation.NEVER);
    data("t/k=1/late", "t/k=2/c");
    assertThat(table.select(PartitionFilter.ALL, began, Cancellation.NEVER).partitions())
        .map(partition -> partition.files().size())
        .containsExactly(1, 2);
    assertThat(fileNames(table)).containsExactly("a", "late", "b", "c");
  }

  @Test
  void seesAnEmptyFileOrFolderFill() throws Exception {
    text("t/k=1/growing", "");
    Files.createDirectories(folder.resolve("t/k=2"));
    Table table = settled("t/k=3/a");
    Files.write(folder.resolve("t/k=1/growing"), Files.readAllBytes(folder.resolve("t/k=3/a")));
    data("t/k=2/b");
    assertThat(partitions(table, keyIs(0, 1))).containsExactly("k=1");
    assertThat(partitions(table, keyIs(0, 2))).containsExactly("k=2");
  }

  @Test
  void seesAnOverwriteInPlaceAtOnce() throws Exception {
    Table table = settled("t/a");
    List<byte[]> versions = new ArrayList<>();
    for (int id = 0; id < 20; id++) {
      versions.add(Files.readAllBytes(ParquetFile.of(ID).row(id).write(folder.resolve("spare"))));
    }
    ColumnPath id = ColumnPath.of(table.dataColumns().get(0));
    for (int version = 0; version < versions.size(); version++) {
      Files.write(folder.resolve("t/a"), versions.get(version));
      assertThat(Footer.of(files(table).get(0)).bounds(0, id).min()).isEqualTo((long) version);
    }
  }

  @Test
  void leavesPrunedBranchesAloneUntilARefresh() throws Exception {
    Table table = settled("t/k=1/a", "t/k=2/a");
    data("t/k=2/b");
    assertThat(
            table.select(keyIs(0, 1), System.nanoTime(), Cancellation.NEVER).snapshot().fileCount())
        .isEqualTo(2);
    assertThat(table("t")).isSameAs(table);
    Table refreshed = catalog().refresh("main", "t", Cancellation.NEVER).orElseThrow();
    assertThat(refreshed.snapshot().fileCount()).isEqualTo(3);
  }

  @Test
  void aNewColumnOrAWiderTypeNeedsANewPlan() throws Exception {
    Table table = settled("t/k=1/a");
    columns("t/k=1/b", "int64 id", "boolean fresh");
    assertChanged(table, PartitionFilter.ALL);
    assertChanged(table, PartitionFilter.ALL);
    assertThat(describe(table("t").dataColumns())).isEqualTo("id BIGINT, fresh BOOLEAN");
    assertThat(fileNames(table("t"))).containsExactly("a", "b");
  }

  @Test
  void soDoesAFolderThatChangesAKeysType() throws Exception {
    Files.createDirectories(folder.resolve("t/y=1/k=007"));
    Table table = settled("t/y=1/k=1/a");
    data("t/y=1/k=007/a");
    assertChanged(table, keyIs(1, 1));
    Table text = table("t");
    assertThat(describe(text.keys())).isEqualTo("y INT, k STRING");
    delete("t/y=1/k=007");
    assertChanged(text, PartitionFilter.ALL);
    assertThat(describe(table("t").keys())).isEqualTo("y INT, k INT");
  }

  @Test
  void doesNotMistakeARewrittenTableForAConflict() throws Exception {
    Table table = settled("t/y=1/a", "t/y=2/a");
    for (String year : List.of("t/y=1", "t/y=2")) {
      delete(year + "/a");
      columns(year + "/m=1/a", "boolean id");
    }
    assertChanged(table, keyIs(0, 1));
    assertThat(describe(table("t").keys())).isEqualTo("y INT, m INT");
    assertThat(describe(table("t").dataColumns())).isEqualTo("id BOOLEAN");
  }

  @Test
  void aTableBreaksAndIsMended() throws Exception {
    Table table = settled("t/y=1/m=1/a");
    data("t/y=1/stray");
    assertThatThrownBy(() -> partitions(table)).hasMessageContaining("different keys");
    assertThatThrownBy(() -> table("t")).hasMessageContaining("different keys");
    delete("t/y=1/stray");
    assertThat(partitions(table("t"))).containsExactly("y=1/m=1");

    text("t/_delta_log/0.json", "{}");
    assertThatThrownBy(() -> partitions(table)).hasMessageContaining("_delta_log");
    assertThatThrownBy(() -> table("t")).hasMessageContaining("_delta_log");
    delete("t/_delta_log");
    assertThat(partitions(table("t"))).containsExactly("y=1/m=1");
  }

  @Test
  void anEmptiedTableKeepsItsColumns() throws Exception {
    Table table = settled("t/k=1/a");
    delete("t/k=1");
    assertThat(partitions(table)).isEmpty();
    assertThat(describe(table("t").dataColumns())).isEqualTo("id INT");
    assertThat(table("t").estimatedRows()).isZero();
  }

  @Test
  void tablesAppearVanishAndChangeShape() throws Exception {
    text("late.parquet", "");
    Table table = settled("t/a");
    Catalog catalog = catalog();
    assertThat(catalog.find("main", "late", Cancellation.NEVER)).isEmpty();
    Files.write(folder.resolve("late.parquet"), Files.readAllBytes(folder.resolve("t/a")));
    assertThat(catalog.find("main", "late", Cancellation.NEVER)).isPresent();

    delete("t");
    assertChanged(table, PartitionFilter.ALL);
    assertThat(catalog.find("main", "t", Cancellation.NEVER)).isEmpty();
    data("t/inner/a");
    assertThat(catalog.tables(Cancellation.NEVER))
        .extracting(TableName::toString)
        .containsExactly("late", "t.inner");
    data("t/b");
    assertThat(fileNames(table("t"))).containsExactly("b", "a");
  }

  @Test
  void followsALinkThatIsPointedElsewhere() throws Exception {
    Files.createSymbolicLink(folder.resolve("t"), folder.resolve("v1"));
    Table table = settled("v1/k=1/old", "v2/k=1/new");
    Files.delete(folder.resolve("t"));
    Files.createSymbolicLink(folder.resolve("t"), folder.resolve("v2"));
    assertThat(fileNames(table)).containsExactly("new");
  }

  @Test
  void staysFreshThroughHadoop() throws IOException {
    data("t/k=1/a", "t/k=2/b");
    Map<String, String> mount =
        Map.of("fs.viewfs.mounttable.shop.link./data", folder.toUri().toString());
    Catalog catalog =
        Catalog.open(
            "viewfs://shop/data", new CatalogOptions(false, Map.of(), ZoneOffset.UTC, mount));
    Table table = catalog.find("main", "t", Cancellation.NEVER).orElseThrow();
    data("t/k=1/c", "t/k=3/d");
    delete("t/k=2");
    assertThat(fileNames(table)).containsExactly("a", "c", "d");
  }

  /** Each thread must see its own writes, whatever trees the others publish meanwhile. */
  @Test
  void agreesWithTheFoldersUnderConcurrentChanges() throws Exception {
    Table table = settled("t/owner=9/k=0/a");
    IntStream.range(0, 4)
        .mapToObj(
            owner ->
                CompletableFuture.runAsync(
                    () -> changeAndCheck(table, owner), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void changeAndCheck(Table table, int owner) {
    Random random = new Random(owner);
    Set<String> expected = new TreeSet<>();
    try {
      for (int step = 0; step < 150; step++) {
        String partition = "owner=" + owner + "/k=" + random.nextInt(6);
        if (expected.add(partition)) {
          Path created = Files.createDirectories(folder.resolve("t/" + partition));
          Files.copy(folder.resolve("t/owner=9/k=0/a"), created.resolve("a"));
        } else {
          expected.remove(partition);
          delete("t/" + partition + (random.nextBoolean() ? "/a" : ""));
        }
        assertThat(partitions(table, keyIs(0, owner))).containsExactlyElementsOf(expected);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

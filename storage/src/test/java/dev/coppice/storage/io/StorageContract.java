package dev.coppice.storage.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every file system must do. */
abstract class StorageContract {
  @TempDir Path folder;

  abstract Location find(String relative);

  Folder root() {
    return (Folder) find("").entry();
  }

  StoredFile write(String name, String content) throws IOException {
    Files.writeString(folder.resolve(name), content);
    return (StoredFile) root().list(name::equals).get(0);
  }

  static void letTheClockTick() throws InterruptedException {
    Thread.sleep(80);
  }

  @Test
  void listsWantedNamesInOrder() throws IOException {
    write("b %41+[x]", "12");
    write("unwanted", "");
    Files.createDirectory(folder.resolve("a=1"));
    List<Entry> entries = root().list(name -> !name.equals("unwanted"));
    assertThat(entries).extracting(Entry::name).containsExactly("a=1", "b %41+[x]");
    assertThat(((Folder) entries.get(0)).list(name -> true)).isEmpty();
    assertThat(((StoredFile) entries.get(1)).size()).isEqualTo(2);
  }

  @Test
  void readsRangesButNotPastTheEnd() throws IOException {
    try (OpenFile file = write("f", "x".repeat(600_000) + "end").open()) {
      byte[] bytes = new byte[600_004];
      file.read(1, bytes, 2, 600_002);
      assertThat(new String(bytes, 600_000, 4, StandardCharsets.UTF_8)).isEqualTo("xend");
      file.checkUnchanged();
      assertThatThrownBy(() -> file.read(600_000, bytes, 0, 4)).hasMessageContaining("/f: it ends");
    }
  }

  @Test
  void tellsVersionsApartWithinOneClockTick() throws IOException {
    for (int i = 0; i < 20; i++) {
      assertThat(write("f", "old")).isNotEqualTo(write("f", "new"));
    }
  }

  @Test
  void knowsASettledFileAgain() throws Exception {
    write("f", "old");
    letTheClockTick();
    Entry file = find("f").entry();
    if (((StoredFile) file).modified() % 1_000_000_000 == 0) {
      Thread.sleep(2_100);
      file = find("f").entry();
    }
    assertThat(file.recheck()).isSameAs(file);
    assertThat(find("f").entry()).isEqualTo(file).hasSameHashCodeAs(file);
  }

  @Test
  void refusesAFileThatChangedOrVanished() throws IOException {
    StoredFile listed = write("f", "old");
    try (OpenFile open = listed.open()) {
      write("f", "longer");
      assertThatThrownBy(open::checkUnchanged).hasMessageContaining("/f was changed");
    }
    assertThatThrownBy(
            () -> {
              try (OpenFile open = listed.open()) {
                open.checkUnchanged();
              }
            })
        .hasMessageContaining("/f was changed");
    Files.delete(folder.resolve("f"));
    assertThat(listed.recheck()).isNull();
    assertThatThrownBy(listed::open)
        .isInstanceOf(CoppiceException.class)
        .hasMessageContaining("/f");
  }

  @Test
  void noticesAFolderChangingOrVanishing() throws Exception {
    Path child = Files.createDirectory(folder.resolve("child"));
    letTheClockTick();
    Folder listed = (Folder) find("child").entry();
    Files.delete(Files.createFile(child.resolve("f")));
    assertThat(listed.recheck()).isNotSameAs(listed);
    Files.delete(child);
    assertThat(listed.list(name -> true)).isNull();
    Files.createFile(child);
    assertThat(listed.list(name -> true)).isNull();
  }

  @Test
  void endsALoopOfLinks() throws IOException {
    Files.createSymbolicLink(Files.createDirectory(folder.resolve("a")).resolve("back"), folder);
    assertThatThrownBy(() -> descend(root())).hasMessageContaining("loop");
  }

  @Test
  void namesAMissingLocation() {
    assertThatThrownBy(() -> find("nowhere"))
        .hasMessageContaining("nowhere")
        .extracting("state")
        .isEqualTo(SqlState.BAD_LOCATION);
  }

  private static void descend(Entry entry) {
    if (entry instanceof BrokenEntry broken) {
      throw broken.error();
    }
    ((Folder) entry).list(name -> true).forEach(StorageContract::descend);
  }
}

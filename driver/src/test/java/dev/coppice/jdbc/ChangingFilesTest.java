package dev.coppice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.testdata.parquet.ParquetFile;
import dev.coppice.testing.Warehouses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An open connection sees every change to the folders, with no refresh. */
class ChangingFilesTest {
  private static final String IDS = "SELECT id FROM t ORDER BY id";

  @TempDir Path folder;
  private Connection connection;

  @BeforeEach
  void connectAndFillTheCaches() throws Exception {
    write("t/year=2024/month=1/a", 1);
    write("t/year=2024/month=2/a", 2);
    Thread.sleep(70); // Nothing is cached until the file system's clock has moved on.
    connection = DriverManager.getConnection("jdbc:coppice:" + folder);
    assertThat(rows(IDS)).containsExactly("1", "2");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void addedFilesAndFolders() throws SQLException {
    write("t/year=2024/month=1/b", 3);
    write("t/year=2024/month=3/a", 4);
    assertThat(rows("SELECT id FROM t WHERE month = 3")).containsExactly("4");
    assertThat(rows("SELECT count(*), max(month) FROM t")).containsExactly("4 | 3");
  }

  @Test
  void aFolderThatOnlyAJoinAsksFor() throws SQLException {
    write("t/year=2024/month=7/a", 70);
    write("wanted/a", 7);
    assertThat(rows("SELECT t.id FROM t JOIN wanted ON t.month = wanted.id")).containsExactly("70");
  }

  @Test
  void aReplacedFile() throws Exception {
    Path target = folder.resolve("t/year=2024/month=1/a");
    Files.move(write("_staged", 7), target, StandardCopyOption.ATOMIC_MOVE);
    assertThat(rows(IDS)).containsExactly("2", "7");
  }

  @Test
  void aFileOverwrittenInPlaceWithItsSizeAndTimeKept() throws Exception {
    Path target = folder.resolve("t/year=2024/month=1/a");
    var modified = Files.getLastModifiedTime(target);
    for (int id = 10; id < 20; id++) {
      Files.write(target, Files.readAllBytes(write("_staged", id)));
      Files.setLastModifiedTime(target, modified);
      assertThat(rows("SELECT month FROM t WHERE id = " + id)).containsExactly("1");
    }
  }

  @Test
  void removedFiles() throws Exception {
    Files.delete(folder.resolve("t/year=2024/month=1/a"));
    assertThat(rows("SELECT DISTINCT month FROM t")).containsExactly("2");
    Files.delete(folder.resolve("t/year=2024/month=2/a"));
    assertThat(rows(IDS)).isEmpty();
  }

  @Test
  void aNewColumnShowsInAStar() throws SQLException {
    addFileWithANote();
    assertThat(rows("SELECT * FROM t WHERE month = 2 ORDER BY id"))
        .containsExactly("2 | NULL | 2024 | 2", "5000000000 | late | 2024 | 2");
  }

  @Test
  void aNewColumnCanBeNamedAtOnce() throws SQLException {
    addFileWithANote();
    assertThat(rows("SELECT id FROM t WHERE note = 'late'")).containsExactly("5000000000");
  }

  @Test
  void aKeyTurnsIntoText() throws SQLException {
    write("t/year=2024/month=unknown/a", 3);
    assertThat(rows("SELECT id, typeof(month) FROM t WHERE month = 'unknown'"))
        .containsExactly("3 | string");
  }

  @Test
  void aFilterThatTheOldKeyTypeCouldNeverMeet() throws SQLException {
    write("t/year=2024/month=5000000000/a", 3);
    assertThat(rows("SELECT id FROM t WHERE month = 5000000000")).containsExactly("3");
  }

  @Test
  void aFilterThatTheOldColumnTypeCouldNeverMeet() throws SQLException {
    addFileWithANote();
    assertThat(rows("SELECT month FROM t WHERE id > 4000000000")).containsExactly("2");
  }

  @Test
  void aColumnOfOnlyNullsGetsValues() throws SQLException {
    ParquetFile.of("optional int32 note (UNKNOWN);")
        .row()
        .write(folder.resolve("t/year=2024/month=1/b"));
    assertThat(rows("SELECT count(note) FROM t")).containsExactly("0");
    addFileWithANote();
    assertThat(rows("SELECT id FROM t WHERE note = 'late'")).containsExactly("5000000000");
  }

  @Test
  void aPreparedStatementIsPlannedAgain() throws SQLException {
    try (var prepared = connection.prepareStatement("SELECT max(month) FROM t WHERE year = ?")) {
      prepared.setInt(1, 2024);
      assertThat(Warehouses.rows(prepared.executeQuery())).containsExactly("2");
      write("t/year=2024/month=unknown/a", 3);
      assertThat(Warehouses.rows(prepared.executeQuery())).containsExactly("unknown");
    }
  }

  @Test
  void aStrayFileIsAWarning() throws Exception {
    Files.writeString(folder.resolve("t/year=2024/month=1/notes.txt"), "notes");
    try (Statement statement = connection.createStatement()) {
      assertThat(Warehouses.rows(statement.executeQuery(IDS))).containsExactly("1", "2");
      assertThat((Throwable) statement.getWarnings()).hasMessageContaining("notes.txt");
    }
  }

  @Test
  void aTableThatTurnsIntoDeltaIsRefused() throws Exception {
    Files.createDirectory(folder.resolve("t/_delta_log"));
    assertThatThrownBy(() -> rows(IDS)).hasMessageContaining("_delta_log");
  }

  private void addFileWithANote() {
    ParquetFile.of("required int64 id; required binary note (STRING);")
        .row(5_000_000_000L, "late")
        .write(folder.resolve("t/year=2024/month=2/b"));
  }

  private Path write(String path, int id) {
    return ParquetFile.of("required int32 id;").row(id).write(folder.resolve(path));
  }

  private List<String> rows(String query) throws SQLException {
    return Warehouses.rows(connection, query);
  }
}

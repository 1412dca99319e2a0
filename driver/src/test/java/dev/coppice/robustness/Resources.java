package dev.coppice.robustness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.exec.memory.QueryMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a query could leak. */
final class Resources {
  private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

  private Resources() {}

  /**
   * Asserts that no memory is reserved, no spill file is left and, where the system can tell, no
   * data or spill file is open.
   */
  static void assertAllReleased(Path tempDirectory) throws IOException, InterruptedException {
    assertThat(QueryMemory.reservedByAll()).as("reserved bytes").isZero();
    assertThat(tempDirectory).isEmptyDirectory();
    // A remote request that was under way closes its file when it returns.
    for (int waits = 0; waits < 1000 && !openFiles().isEmpty(); waits++) {
      Thread.sleep(10);
    }
    assertThat(openFiles()).isEmpty();
  }

  private static List<String> openFiles() throws IOException {
    try (Stream<Path> open =
        Files.isDirectory(DESCRIPTORS) ? Files.list(DESCRIPTORS) : Stream.empty()) {
      return open.map(Resources::target)
          .filter(file -> file.contains(".parquet") || file.contains(".spill"))
          .toList();
    }
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}

package dev.coppice.robustness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.exec.memory.QueryMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a query could leak. */
final class Resources {
  private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

  private Resources() {}

  /**
   * Asserts that no memory is reserved, no spill file is left and, where the system can tell, no
   * data or spill file is open.
   */
  static void assertAllReleased(Path tempDirectory) throws IOException {
    assertThat(QueryMemory.reservedByAll()).as("reserved bytes").isZero();
    assertThat(tempDirectory).isEmptyDirectory();
    if (Files.isDirectory(DESCRIPTORS)) {
      try (Stream<Path> open = Files.list(DESCRIPTORS)) {
        assertThat(open.map(Resources::target))
            .noneMatch(file -> file.contains(".parquet") || file.contains(".spill"));
      }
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

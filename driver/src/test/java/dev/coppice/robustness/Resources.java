package dev.coppice.robustness;

import java.nio.file.Files;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.coppice.exec.memory.QueryMemory;
import java.lang.management.ManagementFactory;

/** What a query could leak. */
record Resources(long reservedBytes, long openFiles, long temporaryFiles) {
  static Resources now(Path tempDirectory) throws IOException {
    try (Stream<Path> files = Files.list(tempDirectory)) {
      long open = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix ? unix.getOpenFileDescriptorCount() : 0;
      return new Resources(QueryMemory.reservedByAll(), open, files.count());
    }
  }

  /** Other tests' files may close meanwhile, so there may be fewer. */
  void assertNoMoreThan(Resources before) {
    assertThat(reservedBytes).as("reserved bytes").isLessThanOrEqualTo(before.reservedBytes);
    assertThat(openFiles).as("open files").isLessThanOrEqualTo(before.openFiles);
    assertThat(temporaryFiles).as("temporary files").isZero();
  }
}

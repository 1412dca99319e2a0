package dev.coppice.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.storage.predicate.Bounds;
import java.util.List;
import org.junit.jupiter.api.Test;

final class EstimatesTest {
  private static final Bounds JANUARY = new Bounds(20250101L, 20250131L, false, true);
  private static final Bounds DECEMBER = new Bounds(20251201L, 20251231L, false, true);

  @Test
  void aLogsGapsHoldNoValues() {
    assertThat(Estimates.integersWithin(List.of(JANUARY, Bounds.ONLY_NULLS, DECEMBER), 3))
        .hasValue(62);
    assertThat(Estimates.integersWithin(List.of(JANUARY, DECEMBER), 12)).hasValue(372);
  }

  @Test
  void aFileWithoutBoundsMayHoldAnything() {
    assertThat(Estimates.integersWithin(List.of(JANUARY, Bounds.UNKNOWN), 2)).isEmpty();
  }
}

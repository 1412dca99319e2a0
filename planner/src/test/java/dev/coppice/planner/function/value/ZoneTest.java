package dev.coppice.planner.function.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ZoneTest {
  @Test
  void agreesWithTheJdkOnAWalkAcrossChangesOfOffset() {
    Random random = new Random(1);
    for (String name :
        List.of(
            "America/Los_Angeles",
            "America/Sao_Paulo",
            "Pacific/Apia",
            "Australia/Lord_Howe",
            "+05:45")) {
      ZoneId id = ZoneId.of(name);
      Zone zone = new Zone(id);
      long micros = Micros.of(Instant.parse("2010-01-01T00:00:00Z"));
      for (int step = 0; step < 40_000; step++) {
        micros += random.nextInt(-2, 6) * 30L * Micros.PER_MINUTE;
        long time = micros - random.nextInt(2);

        assertThat(zone.toClock(time))
            .isEqualTo(Micros.of(Micros.toInstant(time).atZone(id).toLocalDateTime()));
        assertThat(zone.toInstant(time))
            .isEqualTo(Micros.of(Micros.toClock(time).atZone(id).toInstant()));
      }
    }
  }
}

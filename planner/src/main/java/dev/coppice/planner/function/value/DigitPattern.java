package dev.coppice.planner.function.value;

import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.vector.BytesBuilder;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pattern for times of only fixed-width numbers and punctuation, which is printed as bytes. */
@PerRow
public final class DigitPattern {
  private static final List<String> FIELDS = List.of("yyyy", "MM", "dd", "HH", "mm", "ss");
  private static final Pattern RUN = Pattern.compile("([A-Za-z])\\1*+");

  private final byte[] template;

  /** For each field in the pattern, its index in {@link #FIELDS}, its start and its end. */
  private final int[][] places;

  private DigitPattern(String pattern, int[][] places) {
    this.template = Bytes.of(pattern).array();
    this.places = places;
  }

  /** Returns null for any other pattern. */
  public static @Nullable DigitPattern of(String pattern) {
    int[][] places =
        RUN.matcher(pattern)
            .results()
            .map(run -> new int[] {FIELDS.indexOf(run.group()), run.start(), run.end()})
            .toArray(int[][]::new);
    boolean suits =
        pattern.matches("[A-Za-z :/._-]*")
            && Arrays.stream(places).allMatch(place -> place[0] >= 0);
    return suits ? new DigitPattern(pattern, places) : null;
  }

  /** Appends a clock's reading and returns true, unless its year doesn't have four digits. */
  public boolean print(long clock, BytesBuilder out) {
    LocalDate date = LocalDate.ofEpochDay(Micros.toDays(clock));
    if (date.getYear() < 1 || date.getYear() > 9999) {
      return false;
    }
    int second = (int) (Micros.timeOfDay(clock) / Micros.PER_SECOND);
    int[] values = {
      date.getYear(),
      date.getMonthValue(),
      date.getDayOfMonth(),
      second / 3600,
      second / 60 % 60,
      second % 60
    };
    byte[] text = template.clone();
    for (int[] place : places) {
      for (int at = place[2] - 1, value = values[place[0]]; at >= place[1]; at--, value /= 10) {
        text[at] = (byte) ('0' + value % 10);
      }
    }
    out.appendBytes(text, 0, text.length);
    return true;
  }
}

package dev.coppice.planner.function.value;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LikePatternTest {
  private final Random random = new Random(1);

  @Test
  void agreesWithARegularExpression() {
    for (int round = 0; round < 20_000; round++) {
      String pattern = draw("a", "b", "é", "😀", "%", "%", "_");
      String text = draw("a", "a", "b", "é", "😀", "\n");
      byte[] padded = ("a" + text + "b").getBytes(StandardCharsets.UTF_8);

      assertThat(new LikePattern(pattern, "\\").matches(padded, 1, padded.length - 1))
          .as("'%s' LIKE '%s'", text, pattern)
          .isEqualTo(text.matches("(?s)" + pattern.replace("%", ".*").replace('_', '.')));
    }
  }

  @Test
  void findsTextAnywhereInALongValue() {
    for (int round = 0; round < 20_000; round++) {
      String wanted = draw("a", "b", "é", "\1");
      String text = draw("aab", "ba", "é", "`") + draw("abab", "b", "\0") + draw("aa", "éb", "\1");
      byte[] padded = (wanted + text + wanted.repeat(round % 9)).getBytes(StandardCharsets.UTF_8);
      int start = wanted.getBytes(StandardCharsets.UTF_8).length;
      int end = start + text.getBytes(StandardCharsets.UTF_8).length;
      assertThat(new LikePattern("%" + wanted + "%", "\\").matches(padded, start, end))
          .as("'%s' in '%s'", wanted, text)
          .isEqualTo(text.contains(wanted));
    }
  }

  private String draw(String... alphabet) {
    return random
        .ints(random.nextInt(6), 0, alphabet.length)
        .mapToObj(i -> alphabet[i])
        .collect(joining());
  }
}

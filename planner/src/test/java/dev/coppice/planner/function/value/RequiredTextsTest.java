package dev.coppice.planner.function.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;

final class RequiredTextsTest {
  private static final List<String> SYNTAX =
      List.of(
          "a", "b", "ab", "ba", "aa", "A", "1", "é", "😀", " ", "#", ".", "^", "$", "|", "?", "*",
          "+", "{0}", "{2}", "{0,1}", "}", "(", ")", "(?:", "(?i)", "(?x)", "(?!", "(?<=", "[", "]",
          "[^", "[ab]", "[]a]", "&&", "-", "\\.", "\\]", "\\(", "\\\\", "\\d", "\\b", "\\b{g}",
          "\\Q", "\\E", "\\x61", "\\0141", "\\1", "\\p{L}", "\\c]", "\\é", "\\😀");
  private static final List<String> TEXT =
      List.of("a", "b", "a", "b", "ab", "A", "1", "é", "😀", " ", ".", "]", "(", "\\", "-");

  private static boolean mayMatch(RequiredTexts required, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return required.areAllIn(bytes, 0, bytes.length);
  }

  private static String draw(Random random, List<String> pieces) {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(8), 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
    return text.toString();
  }

  @Test
  void rulesOutATextThatLacksAnyOfThem() {
    RequiredTexts required = new RequiredTexts(Pattern.compile("errors?.*(in|at) [0-9]+\\.0ms$"));
    assertThat(mayMatch(required, ".0ms error")).isTrue();
    assertThat(mayMatch(required, "error in 5.0s")).isFalse();
    assertThat(mayMatch(required, "fault in 5.0ms")).isFalse();
  }

  @Test
  void neverRulesOutAMatch() {
    Random random = new Random(1);
    int ruledOut = 0;
    for (int i = 0; i < Integer.getInteger("regexes", 30_000); i++) {
      Pattern pattern;
      try {
        pattern = Pattern.compile(draw(random, SYNTAX));
      } catch (PatternSyntaxException e) {
        continue;
      }
      RequiredTexts required = new RequiredTexts(pattern);
      for (int j = 0; j < 20; j++) {
        String text = draw(random, TEXT);
        if (!mayMatch(required, text)) {
          ruledOut++;
          assertThat(pattern.matcher(text).find()).as("%s in %s", pattern, text).isFalse();
        }
      }
    }
    assertThat(ruledOut).isGreaterThan(10_000);
  }
}

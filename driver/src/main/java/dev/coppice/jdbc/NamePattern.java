package dev.coppice.jdbc;

import dev.coppice.planner.tree.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The LIKE patterns by which metadata is asked for. */
final class NamePattern {
  private NamePattern() {}

  /**
   * Keeps the items whose names match in any case. A pattern that is exactly a name matches that
   * name alone, since tools pass {@code daily_sales} without escaping it.
   */
  static <T> List<T> filter(List<T> items, Function<T, String> name, @Nullable String pattern) {
    if (pattern == null) {
      return items;
    }
    List<T> exact = Lists.filter(items, item -> name.apply(item).equals(pattern));
    if (!exact.isEmpty() && !pattern.equals("%")) {
      return exact;
    }
    Pattern regex = compile(pattern);
    return Lists.filter(items, item -> regex.matcher(name.apply(item)).matches());
  }

  private static Pattern compile(String pattern) {
    StringBuilder regex = new StringBuilder();
    int[] characters = pattern.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] == '%' || characters[i] == '_') {
        regex.append(characters[i] == '%' ? ".*" : ".");
      } else {
        i += characters[i] == '\\' && i + 1 < characters.length ? 1 : 0;
        regex.append(Pattern.quote(Character.toString(characters[i])));
      }
    }
    return Pattern.compile(
        regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }
}

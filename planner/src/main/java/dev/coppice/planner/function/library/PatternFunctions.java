package dev.coppice.planner.function.library;

import static dev.coppice.planner.function.library.Definition.define;

import dev.coppice.planner.function.CallSite;
import dev.coppice.planner.function.RangeRule;
import dev.coppice.planner.function.Row;
import dev.coppice.planner.function.ScalarFunction;
import dev.coppice.planner.function.Trait;
import dev.coppice.planner.function.rule.TextRules;
import dev.coppice.planner.function.value.LetterCase;
import dev.coppice.planner.function.value.LikePattern;
import dev.coppice.planner.function.value.RequiredTexts;
import dev.coppice.planner.function.value.Utf8;
import dev.coppice.planner.function.value.ValueSize;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.error.ThreadCancellation;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** LIKE, and Java's regular expressions. */
final class PatternFunctions {
  private static final int LONG_REGEX = 500;
  private static final ArrayType TEXTS = new ArrayType(SimpleType.STRING);

  static final List<Definition> DEFINITIONS =
      List.of(
          define(
                  "like(STRING, STRING pattern, [STRING escape]) -> BOOLEAN",
                  "Matches `%` and `_`. The escape is `\\` unless given.")
              .with(Trait.INFIX)
              .bind(call -> like(call, false)),
          define(
                  "ilike(STRING, STRING pattern, [STRING escape]) -> BOOLEAN",
                  "As `like`, in any case.")
              .with(Trait.INFIX)
              .bind(call -> like(call, true)),
          define(
                  "rlike|regexp|regexp_like(STRING, STRING regex) -> BOOLEAN",
                  "Whether some part matches.")
              .with(Trait.INFIX)
              .bind(
                  call ->
                      matchingLikelyRows(
                          call.onRanges(
                              Prepared.of(call, 1, PatternFunctions::compile)
                                  .rule(TextRules::matching)),
                          (row, matcher) -> matcher.find())),
          define("regexp_count(STRING, STRING regex) -> INT", "How many parts match.")
              .bind(
                  call ->
                      matchingLikelyRows(
                          call,
                          (row, matcher) ->
                              matcher.results().limit(ValueSize.MAX_ELEMENTS + 1L).count())),
          define("regexp_substr(STRING, STRING regex) -> STRING", "The first match, or NULL.")
              .bind(
                  call ->
                      matchingLikelyRows(
                          call,
                          (row, matcher) ->
                              matcher.find() && !matcher.group().isEmpty()
                                  ? matcher.group()
                                  : null)),
          define(
                  "regexp_instr(STRING, STRING regex) -> INT",
                  "The position of the first match, or 0.")
              .bind(
                  call ->
                      matchingLikelyRows(
                          call, (row, matcher) -> matcher.find() ? matcher.start() + 1 : 0)),
          define(
                  "regexp_extract(STRING, STRING regex, [INT group]) -> STRING",
                  "Group 1, or the given one, of the first match; else the empty string.")
              .mayFail()
              .bind(
                  call ->
                      matchingLikelyRows(
                          call,
                          (row, matcher) ->
                              matcher.find() ? group(matcher, row.getInt(2, 1)) : "")),
          define(
                  "regexp_extract_all(STRING, STRING regex, [INT group])",
                  "That group of every match.")
              .mayFail()
              .bind(
                  call ->
                      matchingLikelyRows(
                          call.returns(TEXTS),
                          (row, matcher) ->
                              matcher
                                  .results()
                                  .limit(ValueSize.MAX_ELEMENTS + 1L)
                                  .map(match -> group(match, row.getInt(2, 1)))
                                  .toList())),
          define(
                  "regexp_replace(STRING, STRING regex, STRING replacement, [INT start]) -> STRING",
                  "Replaces every match. `$1` stands for a group.")
              .mayFail()
              .bind(call -> matching(call, PatternFunctions::replace)),
          define(
                  "split(STRING, STRING regex, [INT limit])",
                  "The parts between matches, as an array.")
              .bind(PatternFunctions::bindSplit));

  private interface MatcherBody {
    @Nullable Object apply(Row row, Matcher matcher);
  }

  private PatternFunctions() {}

  private static ScalarFunction like(CallSite call, boolean anyCase) {
    String escape = call.count() > 2 ? call.requireConstant(2).toString() : "\\";
    Function<String, LikePattern> compiler =
        text -> new LikePattern(anyCase ? LetterCase.lower(text) : text, escape);
    Object constant = call.constant(1);
    LikePattern pattern =
        constant == null ? null : Prepared.compileOrNull(constant.toString(), compiler);
    if (pattern != null) {
      call.onRanges(
          anyCase
              ? RangeRule.NONE
              : TextRules.needsPrefix(pattern.prefix(), pattern.isOnlyPrefix()));
      return call.bytes((data, start, end) -> matches(pattern, data, start, end, anyCase) ? 1 : 0);
    }
    return call.mayFail()
        .rows(
            row -> {
              byte[] text = row.getBytes(0);
              return matches(compiler.apply(row.getString(1)), text, 0, text.length, anyCase);
            });
  }

  private static boolean matches(
      LikePattern pattern, byte[] data, int start, int end, boolean anyCase) {
    if (!anyCase) {
      return pattern.matches(data, start, end);
    }
    byte[] lower = Utf8.changeCase(data, start, end, false);
    return pattern.matches(lower, 0, lower.length);
  }

  /** For a function that only looks at matches, to which a text with none is like an empty one. */
  private static ScalarFunction matchingLikelyRows(CallSite call, MatcherBody body) {
    if (!(Prepared.of(call, 1, PatternFunctions::compile) instanceof Prepared.Once<Pattern> once)) {
      return matching(call, body);
    }
    Pattern pattern = once.compiled();
    RequiredTexts required = new RequiredTexts(pattern);
    return call.rows(
        row -> {
          BytesVector text = (BytesVector) row.flat(0);
          int start = text.starts()[row.position(0)];
          int end = start + text.lengths()[row.position(0)];
          boolean mayMatch = required.areAllIn(text.data(), start, end);
          return body.apply(row, pattern.matcher(mayMatch ? watched(row) : ""));
        });
  }

  private static ScalarFunction matching(CallSite call, MatcherBody body) {
    Prepared<Pattern> pattern = Prepared.of(call, 1, PatternFunctions::compile);
    return call.rows(row -> body.apply(row, pattern.get(row).matcher(watched(row))));
  }

  private static ScalarFunction bindSplit(CallSite call) {
    return matching(
        call.returns(TEXTS),
        (row, matcher) -> split(watched(row), matcher.pattern(), row.getInt(2, 0)));
  }

  private static CharSequence watched(Row row) {
    return new WatchedText(row.getString(0));
  }

  private static Pattern compile(String regex) {
    try {
      // The JDK takes quadratic time to prepare a search for plain text that starts an expression.
      ThreadCancellation.checkSometimes();
      return Pattern.compile(regex.length() > LONG_REGEX ? "(?:)" + regex : regex);
    } catch (PatternSyntaxException e) {
      throw SqlState.BAD_ARGUMENT
          .error("Bad regular expression '%s': %s", regex, e.getDescription())
          .causedBy(e);
    }
  }

  private static String group(MatchResult match, int group) {
    if (group < 0 || group > match.groupCount()) {
      throw SqlState.BAD_ARGUMENT.error(
          "The regular expression has no group %d. Group 0 is the whole match", group);
    }
    return Objects.requireNonNullElse(match.group(group), "");
  }

  private static String replace(Row row, Matcher matcher) {
    int start = row.getInt(3, 1) - 1;
    if (start < 0) {
      throw SqlState.BAD_ARGUMENT.error("The start of regexp_replace must be at least 1");
    }
    if (start > 0 && start >= matcher.regionEnd()) {
      return row.getString(0);
    }
    String replacement = row.getString(2);
    StringBuilder replaced = new StringBuilder();
    matcher.region(start, matcher.regionEnd());
    try {
      while (matcher.find()) {
        matcher.appendReplacement(replaced, replacement);
        ValueSize.checkCharacters(replaced.length());
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw SqlState.BAD_ARGUMENT
          .error("Bad replacement '%s': %s", replacement, e.getMessage())
          .causedBy(e);
    }
    return matcher.appendTail(replaced).toString();
  }

  private static List<String> split(CharSequence watched, Pattern separator, int wanted) {
    // One part more than an array may hold is enough to have the result refused.
    int limit = Math.min(wanted > 0 ? wanted : Integer.MAX_VALUE, ValueSize.MAX_ELEMENTS + 1);
    String text = watched.toString();
    if (!separator.pattern().isEmpty() || text.isEmpty()) {
      return List.of(separator.split(watched, limit));
    }
    List<String> characters = new ArrayList<>();
    for (int start = 0; start < text.length(); ) {
      int end = characters.size() + 1 == limit ? text.length() : text.offsetByCodePoints(start, 1);
      characters.add(text.substring(start, end));
      start = end;
    }
    return characters;
  }
}

package dev.coppice.sqlfiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.planner.physical.Planner;
import dev.coppice.planner.tree.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each {@code .test} file under {@code src/test/resources/sql} under a matrix of settings. The
 * format is in {@code docs/testing.md}. {@code -Dsql.files=REGEX} chooses files, and {@code
 * -Dsql.rewrite=true} first replaces their expected rows with the actual ones.
 */
final class SqlFilesTest {
  private static final Path ROOT = Path.of("src", "test", "resources", "sql");

  /** Every combination of one choice from each line is run. */
  private static List<List<String>> dimensions() {
    return List.of(
        List.of("", "excluded_rules=" + String.join(",", Planner.optionalRules())),
        List.of("threads=1", "threads=4"),
        List.of("", "batch_size=3"));
  }

  /** Further entries of the matrix, which are not combined with the others. */
  private static List<String> extras() {
    return List.of(
        "codegen=always",
        "codegen=always batch_size=3",
        "codegen=never",
        "memory_limit=1KB threads=4 batch_size=3");
  }

  @TestFactory
  List<DynamicTest> files() throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("sql.files", ""));
    try (Stream<Path> paths = Files.walk(ROOT)) {
      List<String> names =
          paths
              .map(path -> ROOT.relativize(path).toString().replace('\\', '/'))
              .filter(name -> name.endsWith(".test") && wanted.matcher(name).find())
              .sorted()
              .toList();
      assertThat(names).as("files that match " + wanted).isNotEmpty();
      return names.stream().map(name -> DynamicTest.dynamicTest(name, () -> run(name))).toList();
    }
  }

  private static void run(String name) throws IOException, SQLException {
    if (Boolean.getBoolean("sql.rewrite")) {
      new SqlFile(ROOT.resolve(name), name).rewrite(settings("threads=1"));
    }
    SqlFile file = new SqlFile(ROOT.resolve(name), name);
    Map<String, List<String>> failures = new LinkedHashMap<>();
    List<String> matrix = matrix();
    for (String entry : matrix) {
      for (String failure : file.run(settings(entry))) {
        failures
            .computeIfAbsent(failure, key -> new ArrayList<>())
            .add(entry.replaceFirst("excluded_rules=\\S*", "unoptimized"));
      }
    }
    StringJoiner report = new StringJoiner("\n\n", "\n", "\n");
    failures.forEach(
        (failure, entries) ->
            report.add(failure + (entries.size() == matrix.size() ? "" : "\nunder " + entries)));
    if (!failures.isEmpty()) {
      throw new AssertionError(report.toString());
    }
  }

  private static List<String> matrix() {
    List<String> entries = List.of("");
    for (List<String> choices : dimensions()) {
      entries =
          entries.stream()
              .flatMap(entry -> choices.stream().map(choice -> (entry + " " + choice).strip()))
              .toList();
    }
    return Lists.concat(entries, extras());
  }

  private static Properties settings(String entry) {
    Properties settings = new Properties();
    for (String setting : ("validate_plans=true " + entry).split(" +", -1)) {
      String[] nameAndValue = setting.split("=", 2);
      settings.setProperty(nameAndValue[0], nameAndValue[1]);
    }
    return settings;
  }
}

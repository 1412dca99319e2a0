package dev.coppice.sqlfiles;

import java.util.ArrayList;
import java.util.List;

/**
 * One block of a test file.
 *
 * @param line the index of its heading among the file's lines
 * @param body the lines between the heading and {@code ----}
 * @param rows the expected rows, after {@code ----}
 * @param expectations the lines that start with {@code ====}
 */
record SqlRecord(
    int line,
    String heading,
    List<String> body,
    boolean hasDivider,
    List<String> rows,
    List<String> expectations) {
  static final String DIVIDER = "----";

  static List<SqlRecord> parse(List<String> lines) {
    List<SqlRecord> records = new ArrayList<>();
    int next = 0;
    while (next < lines.size()) {
      int start = next++;
      if (lines.get(start).isBlank() || lines.get(start).startsWith("#")) {
        continue;
      }
      while (next < lines.size() && !lines.get(next).isBlank()) {
        next++;
      }
      List<String> rest = lines.subList(start + 1, next);
      List<String> expectations = rest.stream().filter(line -> line.startsWith("==== ")).toList();
      rest =
          rest.stream()
              .filter(line -> !line.startsWith("==== "))
              .map(String::stripTrailing)
              .toList();
      int divider = rest.indexOf(DIVIDER);
      records.add(
          new SqlRecord(
              start,
              lines.get(start).strip(),
              divider < 0 ? rest : rest.subList(0, divider),
              divider >= 0,
              divider < 0 ? List.of() : rest.subList(divider + 1, rest.size()),
              expectations));
    }
    return records;
  }

  String kind() {
    return heading.split(" ", 2)[0];
  }

  String sql() {
    return String.join("\n", body);
  }

  boolean isUnordered() {
    return heading.matches("query.* unordered\\b.*");
  }

  boolean needsOptimizer() {
    return heading.matches("\\w+( unordered)? optimized\\b.*")
        || sql().regionMatches(true, 0, "EXPLAIN", 0, "EXPLAIN".length());
  }
}

package dev.coppice.robustness;

import java.util.LinkedHashMap;
import java.util.Map;

/** Queries that would run for a long time, each in another phase. */
public final class LongWork {
  private LongWork() {}

  /**
   * Maps each phase to its query. They are meant for a connection with a small {@code
   * memory_limit}.
   */
  public static Map<String, String> queries() {
    Map<String, String> queries = new LinkedHashMap<>();
    queries.put("planning", "SELECT '" + "a".repeat(60) + "' RLIKE '(.*a){30}b'");
    queries.put(
        "building a join",
        "SELECT count(*) FROM range(100000000000) a JOIN range(100000000000) b ON a.id = b.id");
    queries.put("spilling groups", "SELECT id, count(*) FROM range(100000000000) GROUP BY id");
    queries.put("spilling a sort", "SELECT id FROM range(100000000000) ORDER BY -id");
    queries.put(
        "a cross join",
        "SELECT count(*) FROM range(1000000000) a, range(100000) b WHERE a.id * b.id < 0");
    queries.put(
        "a regular expression",
        "SELECT count(*) FROM range(100000) WHERE repeat('a', 60) || id RLIKE '(.*a){30}b'");
    return queries;
  }
}

package dev.coppice.exec.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.Warehouses;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A join on a distance finds by its index the pairs that testing every pair finds. */
final class DistanceJoinTest {
  private static final List<String> TESTS =
      List.of(
          "%s < %s",
          "%s <= %s",
          "%s = %s",
          "%s > %s",
          "%s >= %s",
          "abs(%s) < %s",
          "abs(%s) <= %s",
          "abs(%s) = %s",
          "abs(%s) > %s");

  private record Kind(String type, String values, String distances, String limits) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind("INT", "0;1;2;5;-3;7", "a.v - b.v;b.v - a.v;a.v + b.v", "0;2;-2;5"),
          new Kind("INT", "-2147483648;-2147483647;-3", "a.v - b.v;try_subtract(b.v, a.v)", "1;0"),
          new Kind("BIGINT", "-9223372036854775808;-9223372036854775807", "b.v - a.v", "1;-1"),
          new Kind("BIGINT", "9223372036854775807;9223372036854775806", "a.v - b.v", "1;-1;-5"),
          new Kind("DECIMAL(18, 2)", "0.1;0.15;9999999999999999.99", "a.v - b.v", "0.05;0"),
          new Kind("DECIMAL(9, 2)", "0.1;0.15;-0.2;3", "a.v - b.v;a.v - floor(b.v)", "0.05;0.3;3"),
          new Kind(
              "DOUBLE",
              "0.1;0.2;0.3;0.30000000000000004;-0.0;1e17;NaN;Infinity;-Infinity",
              "a.v - b.v;b.v + a.v",
              "0.1;0.2;0;1e17"),
          new Kind(
              "DATE",
              "2025-01-01;2025-01-02;2025-01-08;-5877641-06-23;+5881580-07-11",
              "datediff(a.v, b.v);datediff(b.v, a.v)",
              "1;7;-1"),
          new Kind("DATE", "2025-01-01;2025-01-02;+999999-01-01", "a.v - b.v", "INTERVAL 1 DAY"),
          new Kind(
              "TIMESTAMP",
              "2025-03-09 01:30:00;2025-03-09 03:10:00;2025-11-02 05:30:00Z;2025-11-02 06:20:00Z",
              "a.v - b.v;b.v - a.v",
              "INTERVAL 10 MINUTE;INTERVAL 50 MINUTE;INTERVAL 100 MINUTE"));

  private final Random random = new Random(1);

  private String draw(String choices) {
    String[] all = choices.split(";", -1);
    return all[random.nextInt(all.length)];
  }

  private String table(Kind kind) {
    return random
        .ints(8, 0, 8)
        .mapToObj(n -> n == 0 ? "NULL" : "'" + draw(kind.values()) + "'")
        .map(value -> "(CAST(" + value + " AS " + kind.type() + "))")
        .collect(Collectors.joining(", ", "(VALUES ", ")"));
  }

  @Test
  void agreesWithTestingEveryPair() throws SQLException {
    int indexed = 0;
    try (Connection connection =
        DriverManager.getConnection(
            "jdbc:coppice:" + Warehouses.sample() + "?time_zone=America/New_York")) {
      for (int i = 0; i < Integer.getInteger("joins", 150); i++) {
        Kind kind = KINDS.get(i % KINDS.size());
        String test =
            TESTS
                .get(random.nextInt(TESTS.size()))
                .formatted(draw(kind.distances()), draw(kind.limits()));
        String join =
            "SELECT string(a.v), string(b.v) FROM %s a(v) %s JOIN %s b(v) ON "
                .formatted(table(kind), draw("INNER;LEFT;FULL"), table(kind));
        String opaque = "length(string(" + test + ")) = 4";
        List<String> expected;
        try {
          expected = Warehouses.rows(connection, join + opaque);
        } catch (SQLException overflow) {
          assertThat(overflow.getSQLState()).as(join + opaque).startsWith("22");
          continue;
        }
        assertThat(Warehouses.rows(connection, join + test))
            .as(join + test)
            .containsExactlyInAnyOrderElementsOf(expected);
        String plan = String.join("\n", Warehouses.rows(connection, "EXPLAIN " + join + test));
        indexed += plan.contains("lookup:") ? 1 : 0;
      }
    }
    assertThat(indexed).isGreaterThan(80);
  }
}

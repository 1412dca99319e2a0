package dev.coppice.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.planner.advice.Advice;
import dev.coppice.planner.analyzer.ResultColumn;
import dev.coppice.planner.physical.PlannedQuery;
import dev.coppice.storage.catalog.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A session's latest plans, since tools page and refresh by sending a query again. A plan names no
 * file, so running it again finds the folders as they are then.
 */
final class PlanCache {
  private static final int MAX_PLANS = 32;

  /**
   * A constant such as {@code CAST('12:30' AS TIMESTAMP)} is today's, and in some zone a day may
   * start with any minute. So no plan outlives the minute in which it was made.
   */
  private static final long MINUTE_MILLIS = 60_000;

  /** A plan, with the version of each table that it was made for. */
  private record Entry(
      QueryRequest request,
      SessionState state,
      long minute,
      List<ResultColumn> columns,
      Advice advice,
      PlannedQuery plan,
      Map<QueryCompiler.Wanted, Table> tables) {
    /** Whether it keeps another snapshot of one of these tables alive. */
    boolean isOvertakenBy(Collection<Table> latest) {
      return tables.values().stream()
          .filter(own -> own.isLogged() && !latest.contains(own))
          .anyMatch(own -> latest.stream().anyMatch(table -> table.name().equals(own.name())));
    }
  }

  /** An idle connection's plans must not keep long, outdated lists of files from the collector. */
  private final Cache<String, Entry> plans =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_PLANS).softValues().build();

  /** Like {@link QueryCompiler#prepare}, but with the earlier plan if that still holds. */
  PreparedQuery prepare(String sql, QueryRequest request, QueryCompiler compiler) {
    long minute = System.currentTimeMillis() / MINUTE_MILLIS;
    Entry earlier = plans.getIfPresent(sql);
    if (earlier != null
        && earlier.minute() == minute
        && earlier.state() == compiler.state()
        && request.repeats(earlier.request())
        && compiler.findsSameTables(earlier.tables())) {
      return new PreparedQuery(earlier.columns(), earlier.advice(), earlier::plan);
    }
    PreparedQuery fresh = compiler.prepare(request);
    return new PreparedQuery(
        fresh.columns(),
        fresh.advice(),
        () -> {
          PlannedQuery plan = fresh.plan().get();
          if (sql.length() <= Command.MAX_CACHED_LENGTH && compiler.plansForAnyRun()) {
            plans
                .asMap()
                .values()
                .removeIf(other -> other.isOvertakenBy(compiler.tables().values()));
            plans.put(
                sql,
                new Entry(
                    request,
                    compiler.state(),
                    minute,
                    fresh.columns(),
                    fresh.advice(),
                    plan,
                    compiler.tables()));
          }
          return plan;
        });
  }

  void clear() {
    plans.invalidateAll();
  }
}

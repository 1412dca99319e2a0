package dev.coppice.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.planner.analyzer.ResultColumn;
import dev.coppice.planner.physical.PlannedQuery;
import dev.coppice.planner.syntax.Query;
import dev.coppice.storage.catalog.Table;
import dev.coppice.storage.catalog.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session's latest plans, since tools page and refresh by sending a query again. A plan names no
 * file, so running it again finds the folders as they are then.
 */
final class PlanCache {
  private static final int MAX_PLANS = 32;

  /** All that a plan depends on, but for its tables. */
  record Request(Query query, SessionState state, List<Argument> arguments, long maxRows) {
    boolean repeats(Request other) {
      return query == other.query
          && state == other.state
          && maxRows == other.maxRows
          && arguments.equals(other.arguments);
    }
  }

  /** A plan, with the version of each table that it was made for. */
  record Entry(
      Request request,
      List<ResultColumn> columns,
      PlannedQuery plan,
      Map<TableName, Table> tables) {}

  private final Cache<String, Entry> plans =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_PLANS).build();

  /** Returns a plan for the same request. Its tables may have changed since. */
  @Nullable Entry find(String sql, Request request) {
    Entry entry = plans.getIfPresent(sql);
    return entry != null && request.repeats(entry.request()) ? entry : null;
  }

  void keep(String sql, Entry entry) {
    if (sql.length() <= Command.MAX_CACHED_LENGTH) {
      plans.put(sql, entry);
    }
  }

  void clear() {
    plans.invalidateAll();
  }
}

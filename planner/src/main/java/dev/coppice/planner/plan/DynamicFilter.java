package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Comparison;
import java.util.List;

/**
 * A scan's row is needed only if some row of another plan satisfies all the comparisons with it.
 *
 * @param sourceId the join whose build side, or the {@link Materialize} whose definition, has those
 *     rows
 * @param comparisons each with the scan's expression on the left, and the other plan's on the right
 */
public record DynamicFilter(int sourceId, Source source, List<Comparison> comparisons) {
  /** Where the other plan's rows come from. */
  public enum Source {
    /** The right side of a logical join; physical planning has yet to settle it. */
    RIGHT_SIDE,
    /** Likewise, the left side. */
    LEFT_SIDE,
    BROADCAST,
    SUBQUERY
  }
}

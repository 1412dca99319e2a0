package dev.coppice.planner.optimizer.rule;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Keeps aliases of aliases from growing exponentially when they are written out. */
public final class Inlining {
  private static final int MAX_GROWTH = 500;

  private Inlining() {}

  /** Whether writing out the aliases adds only so much, over and above using each of them once. */
  public static boolean staysSmall(Expression expression, Map<Column, Expression> aliases) {
    Set<Column> seen = new HashSet<>();
    long growth = 0;
    for (Column column : expression.collect(Column.class)) {
      Expression alias = aliases.getOrDefault(column, column);
      if (!seen.add(column) && !alias.children().isEmpty()) {
        growth += alias.collect(Expression.class).size();
      }
    }
    return growth <= MAX_GROWTH;
  }
}

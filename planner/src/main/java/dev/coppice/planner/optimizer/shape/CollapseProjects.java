package dev.coppice.planner.optimizer.shape;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.optimizer.rule.Rule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Project;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Merges stacked projections.
 *
 * <pre>
 * Project b * 2
 * +- Project a + 1 AS b    =>   Project (a + 1) * 2
 * </pre>
 *
 * It never merges with {@code rand()}, nor where something would then be computed twice.
 */
public final class CollapseProjects implements Rule {
  @Override
  public Class<Project> needs() {
    return Project.class;
  }

  @Override
  public Plan apply(Plan plan, RuleContext context) {
    return plan.transformUp(Project.class, CollapseProjects::collapse);
  }

  private static Plan collapse(Project upper) {
    if (!(upper.input() instanceof Project lower) || !Plans.isDeterministic(lower)) {
      return upper;
    }
    Map<Column, Expression> aliases = lower.definitions();
    Set<Column> seen = new HashSet<>();
    for (Expression expression : upper.expressions()) {
      for (Column column : expression.collect(Column.class)) {
        if (!seen.add(column) && !aliases.getOrDefault(column, column).children().isEmpty()) {
          return upper;
        }
      }
    }
    return upper
        .withInput(lower.input())
        .withExpressions(expression -> expression.substitute(aliases));
  }
}

package dev.coppice.planner.optimizer.filter;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.Predicates;
import dev.coppice.planner.tree.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The groups of columns that some facts make equal, and so what those facts say of each. */
final class EqualColumns {
  private final Map<Column, Set<Column>> groups = new HashMap<>();

  private EqualColumns() {}

  /** Returns each fact about a single column, restated for the columns that equal it. */
  static List<Expression> restate(List<Expression> facts) {
    EqualColumns equal = new EqualColumns();
    for (Expression fact : facts) {
      if (fact instanceof Comparison test
          && test.operator().isEquality()
          && test.left() instanceof Column left
          && test.right() instanceof Column right
          && Predicates.equalMeansSame(left.type())) {
        equal.join(left, right);
      }
    }
    List<Expression> restated = new ArrayList<>();
    for (Expression fact : facts) {
      Set<Column> columns = fact.columns();
      if (columns.size() == 1) {
        Column column = columns.iterator().next();
        for (Column other : equal.groups.getOrDefault(column, Set.of())) {
          restated.add(fact.substitute(Map.of(column, other)));
        }
      } else if (!columns.isEmpty()
          && !(fact instanceof Comparison test
              && test.left() instanceof Column
              && test.right() instanceof Column)) {
        restated.addAll(equal.restateForOneTable(fact, columns));
      }
    }
    return restated;
  }

  /** {@code year * 100 + month = 202403} carries over a join on both columns. */
  private List<Expression> restateForOneTable(Expression fact, Set<Column> columns) {
    Map<Column, Column> partners = new HashMap<>();
    for (Column column : columns) {
      List<Column> others =
          Lists.filter(groups.getOrDefault(column, Set.of()), other -> !columns.contains(other));
      if (others.size() != 1) {
        return List.of();
      }
      partners.put(column, others.get(0));
    }
    return List.of(fact.substitute(partners));
  }

  private void join(Column left, Column right) {
    Set<Column> group = new LinkedHashSet<>(groups.getOrDefault(left, Set.of(left)));
    group.addAll(groups.getOrDefault(right, Set.of(right)));
    group.forEach(column -> groups.put(column, group));
  }
}

package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.tree.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/** Rows written out, whose expressions read no column. A SELECT without FROM has one empty row. */
public record Values(List<Column> output, List<List<Expression>> rows) implements Leaf {
  public static final Values ONE_ROW = new Values(List.of(), List.of(List.of()));

  public static Values empty(List<Column> output) {
    return new Values(output, List.of());
  }

  @Override
  public List<Expression> expressions() {
    return rows.stream().flatMap(List::stream).toList();
  }

  @Override
  public Plan withExpressions(UnaryOperator<Expression> rewrite) {
    return new Values(output, Lists.map(rows, row -> Lists.map(row, rewrite)));
  }
}

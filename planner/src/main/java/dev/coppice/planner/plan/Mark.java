package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.tree.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The BOOLEAN column that says of a left row what EXISTS or IN would say of the right rows that
 * match it.
 *
 * @param membership none for EXISTS. For IN, equalities of a left and a right expression: the mark
 *     is true if all hold for some matching row, else NULL if for some matching row none is false,
 *     else false.
 */
public record Mark(Column column, List<Comparison> membership) {
  public Mark mapOperands(UnaryOperator<Expression> rewrite) {
    return new Mark(
        column,
        Lists.map(
            membership,
            test -> Comparison.equal(rewrite.apply(test.left()), rewrite.apply(test.right()))));
  }

  public List<Expression> operands() {
    return membership.stream().flatMap(test -> test.children().stream()).toList();
  }
}

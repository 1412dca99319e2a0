package dev.coppice.planner.expression;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A disjunction. An operand can't raise an error for a row that an earlier one made true. */
public record Or(List<Expression> children) implements Condition {
  /** Joins conditions, flattening nested ORs. None at all is FALSE. */
  public static Expression of(Collection<? extends Expression> conditions) {
    List<Expression> flat = new ArrayList<>();
    conditions.forEach(condition -> flat.addAll(disjuncts(condition)));
    return flat.isEmpty() ? Literal.FALSE : flat.size() == 1 ? flat.get(0) : new Or(flat);
  }

  public static Expression of(Expression first, Expression second) {
    return of(List.of(first, second));
  }

  /** The reverse of {@link #of}. */
  public static List<Expression> disjuncts(Expression condition) {
    if (condition instanceof Or or) {
      return or.children;
    }
    return condition instanceof Literal && condition.equals(Literal.FALSE)
        ? List.of()
        : List.of(condition);
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return of(children);
  }
}

package dev.coppice.planner.expression;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A conjunction. An operand can't raise an error for a row that an earlier one made false. */
public record And(List<Expression> children) implements Condition {
  /** Joins conditions, flattening nested ANDs. None at all is TRUE. */
  public static Expression of(Collection<? extends Expression> conditions) {
    List<Expression> flat = new ArrayList<>();
    conditions.forEach(condition -> flat.addAll(conjuncts(condition)));
    return flat.isEmpty() ? Literal.TRUE : flat.size() == 1 ? flat.get(0) : new And(flat);
  }

  public static Expression of(Expression first, Expression second) {
    return of(List.of(first, second));
  }

  /** The reverse of {@link #of}. */
  public static List<Expression> conjuncts(Expression condition) {
    if (condition instanceof And and) {
      return and.children;
    }
    return condition instanceof Literal && condition.equals(Literal.TRUE)
        ? List.of()
        : List.of(condition);
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return of(children);
  }
}

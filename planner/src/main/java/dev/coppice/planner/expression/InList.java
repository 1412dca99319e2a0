package dev.coppice.planner.expression;

import dev.coppice.planner.tree.Lists;
import java.util.List;

/** {@code value IN (candidates)}: all of one type, and at least one candidate. */
public record InList(Expression value, List<Expression> candidates) implements Condition {
  @Override
  public List<Expression> children() {
    return Lists.concat(List.of(value), candidates);
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    return new InList(children.get(0), children.subList(1, children.size()));
  }
}

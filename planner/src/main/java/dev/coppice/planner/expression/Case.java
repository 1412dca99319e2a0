package dev.coppice.planner.expression;

import dev.coppice.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** The result of the first branch whose condition is true. Nothing else can raise an error. */
public record Case(List<When> branches, Expression otherwise) implements Expression {
  /** One branch. */
  public record When(Expression condition, Expression result) {}

  public static Case ifThenElse(Expression condition, Expression result, Expression otherwise) {
    return new Case(List.of(new When(condition, result)), otherwise);
  }

  @Override
  public DataType type() {
    return otherwise.type();
  }

  @Override
  public List<Expression> children() {
    List<Expression> children = new ArrayList<>();
    for (When branch : branches) {
      children.add(branch.condition());
      children.add(branch.result());
    }
    children.add(otherwise);
    return children;
  }

  @Override
  public Expression withChildren(List<Expression> children) {
    List<When> rebuilt = new ArrayList<>();
    for (int i = 0; i + 1 < children.size(); i += 2) {
      rebuilt.add(new When(children.get(i), children.get(i + 1)));
    }
    return new Case(rebuilt, children.get(children.size() - 1));
  }
}

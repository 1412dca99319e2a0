package dev.coppice.planner.optimizer;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Comparison;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Plans;
import dev.coppice.planner.plan.Project;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.Subquery;
import dev.coppice.planner.plan.Union;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.DataType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks what every plan must satisfy, so that a test blames the very rule that broke one. */
public final class PlanValidator {
  private final String step;
  private final Set<Column> defined = new HashSet<>();

  private PlanValidator(String step) {
    this.step = step;
  }

  /** Fails, naming the step, if the plan is malformed or has other columns than expected. */
  public static void check(Plan plan, List<Column> expectedOutput, String step) {
    PlanValidator validator = new PlanValidator(step);
    validator.require(plan.output().equals(expectedOutput), plan, "has changed its columns");
    validator.visit(plan, Set.of());
  }

  private void visit(Plan node, Set<Column> outer) {
    Set<Column> visible = new HashSet<>(outer);
    for (Plan child : node.children()) {
      visit(child, node instanceof Subquery ? visible : outer);
      visible.addAll(child.output());
    }
    for (Column column : Plans.definitions(node)) {
      require(defined.add(column), node, "defines " + column + " again");
      if (node instanceof Scan) {
        visible.add(column);
      }
    }
    for (Column column : Plans.references(node)) {
      require(visible.contains(column), node, "reads " + column + ", which is not in its input");
    }
    require(Plans.outputSet(node).size() == node.output().size(), node, "repeats a column");
    checkTypes(node);
  }

  private void checkTypes(Plan node) {
    if (node instanceof Union union) {
      for (Plan child : union.children()) {
        require(
            layouts(child.output()).equals(layouts(union.output())),
            node,
            "has a branch of other types");
      }
    }
    if (node instanceof Project project) {
      require(
          layouts(project.output()).equals(layouts(project.expressions())),
          node,
          "binds a value of another type");
    }
    for (Expression expression : node.expressions()) {
      for (Comparison comparison : expression.collect(Comparison.class)) {
        DataType type = comparison.left().type();
        require(
            type.isNested() || type.equals(comparison.right().type()),
            node,
            "compares different types");
      }
    }
  }

  /** Nested types may differ in the names of their fields. */
  private static List<Object> layouts(List<? extends Expression> values) {
    return Lists.map(
        values, value -> value.type().isNested() ? value.type().layout() : value.type());
  }

  private void require(boolean holds, Plan node, String fault) {
    if (!holds) {
      throw SqlState.INTERNAL.error(
          "After %s, a %s node %s", step, node.getClass().getSimpleName(), fault);
    }
  }
}

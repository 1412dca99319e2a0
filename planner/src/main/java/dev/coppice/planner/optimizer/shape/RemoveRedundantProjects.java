package dev.coppice.planner.optimizer.shape;

import dev.coppice.planner.optimizer.rule.Rule;
import dev.coppice.planner.optimizer.rule.RuleContext;
import dev.coppice.planner.plan.Plan;
import dev.coppice.planner.plan.Project;

/** Removes a projection that gives just its input's columns. One that reorders them stays. */
public final class RemoveRedundantProjects implements Rule {
  @Override
  public Class<Project> needs() {
    return Project.class;
  }

  @Override
  public Plan apply(Plan plan, RuleContext context) {
    return plan.transformUp(
        Project.class,
        project -> project.output().equals(project.input().output()) ? project.input() : project);
  }
}

package dev.coppice.planner.analyzer;

import dev.coppice.planner.plan.Plan;
import dev.coppice.storage.type.DataType;
import java.util.List;

/**
 * A query's plan before any optimization.
 *
 * @param columns one for each column of the plan's output
 * @param parameterTypes for each {@code ?}, the type that its place suggests, or VOID if none
 */
public record AnalyzedQuery(Plan plan, List<ResultColumn> columns, List<DataType> parameterTypes) {}

package dev.coppice.planner.plan;

import dev.coppice.planner.expression.Column;
import java.util.List;

/**
 * Reads the rows of an enclosing {@link Materialize}: {@code output[i]} is its {@code sources[i]}.
 */
public record MaterializedScan(int sourceId, String name, List<Column> sources, List<Column> output)
    implements Leaf {}

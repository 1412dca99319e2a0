/** Scalar functions, each defined once for folding, pruning and execution. */
@NullMarked
package dev.coppice.planner.function;

import org.jspecify.annotations.NullMarked;

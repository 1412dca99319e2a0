/** Rules that decide whether a WITH query runs once or for each use. */
@NullMarked
package dev.coppice.planner.optimizer.cte;

import org.jspecify.annotations.NullMarked;

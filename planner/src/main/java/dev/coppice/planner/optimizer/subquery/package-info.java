/** Turning subqueries into joins. */
@NullMarked
package dev.coppice.planner.optimizer.subquery;

import org.jspecify.annotations.NullMarked;

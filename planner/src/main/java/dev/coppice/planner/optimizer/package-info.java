/** The rule engine, and the order in which rules run. */
@NullMarked
package dev.coppice.planner.optimizer;

import org.jspecify.annotations.NullMarked;

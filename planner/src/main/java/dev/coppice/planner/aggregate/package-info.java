/** Aggregate functions and their accumulators. */
@NullMarked
package dev.coppice.planner.aggregate;

import org.jspecify.annotations.NullMarked;

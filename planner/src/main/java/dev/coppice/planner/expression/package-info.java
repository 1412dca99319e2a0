/** Resolved, typed expressions. */
@NullMarked
package dev.coppice.planner.expression;

import org.jspecify.annotations.NullMarked;

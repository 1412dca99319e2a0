/** Rules that change the kinds of joins, and their order. */
@NullMarked
package dev.coppice.planner.optimizer.join;

import org.jspecify.annotations.NullMarked;

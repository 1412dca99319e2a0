/** Rules that simplify expressions. */
@NullMarked
package dev.coppice.planner.optimizer.simplify;

import org.jspecify.annotations.NullMarked;

/** From an optimized plan to one that can run. */
@NullMarked
package dev.coppice.planner.physical;

import org.jspecify.annotations.NullMarked;

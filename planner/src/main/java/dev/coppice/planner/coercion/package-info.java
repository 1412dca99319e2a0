/** Spark's rules for which types go together, and the casts that they imply. */
@NullMarked
package dev.coppice.planner.coercion;

import org.jspecify.annotations.NullMarked;

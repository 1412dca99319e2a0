/** Arithmetic, parsing and printing of single values, as Spark does them. */
@NullMarked
package dev.coppice.planner.function.value;

import org.jspecify.annotations.NullMarked;

/** Conversions between types, and the rules for which of them are implicit. */
@NullMarked
package dev.coppice.planner.function.cast;

import org.jspecify.annotations.NullMarked;

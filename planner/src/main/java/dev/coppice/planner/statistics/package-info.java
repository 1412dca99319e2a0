/** Guesses at how many rows a plan gives. They choose between plans, and never decide a result. */
@NullMarked
package dev.coppice.planner.statistics;

import org.jspecify.annotations.NullMarked;

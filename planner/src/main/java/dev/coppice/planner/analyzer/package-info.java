/** Binds the names and types of a parsed query, and builds its first plan. */
@NullMarked
package dev.coppice.planner.analyzer;

import org.jspecify.annotations.NullMarked;

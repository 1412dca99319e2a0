/** Immutable trees, and ways to search and rewrite them. */
@NullMarked
package dev.coppice.planner.tree;

import org.jspecify.annotations.NullMarked;

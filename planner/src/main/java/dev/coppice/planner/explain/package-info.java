/** Plans and expressions as text. */
@NullMarked
package dev.coppice.planner.explain;

import org.jspecify.annotations.NullMarked;

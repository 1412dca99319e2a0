/** Window functions and their frames. */
@NullMarked
package dev.coppice.planner.window;

import org.jspecify.annotations.NullMarked;

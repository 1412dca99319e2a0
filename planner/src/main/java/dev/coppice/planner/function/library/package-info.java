/** The scalar functions. Each is one definition, in the family that it belongs to. */
@NullMarked
package dev.coppice.planner.function.library;

import org.jspecify.annotations.NullMarked;

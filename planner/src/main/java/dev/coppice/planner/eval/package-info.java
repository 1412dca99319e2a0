/** The vector interpreter of expressions. */
@NullMarked
package dev.coppice.planner.eval;

import org.jspecify.annotations.NullMarked;

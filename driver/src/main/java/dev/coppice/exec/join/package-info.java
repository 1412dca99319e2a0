/** Joins that build one side and stream the other past it. */
@NullMarked
package dev.coppice.exec.join;

import org.jspecify.annotations.NullMarked;

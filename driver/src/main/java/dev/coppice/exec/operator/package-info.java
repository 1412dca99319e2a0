/** The small operators: those that stream, and those whose rows are at hand. */
@NullMarked
package dev.coppice.exec.operator;

import org.jspecify.annotations.NullMarked;

/** From SQL text to syntax trees. Only this package knows ANTLR. */
@NullMarked
package dev.coppice.planner.parser;

import org.jspecify.annotations.NullMarked;

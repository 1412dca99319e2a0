/** Rules that remove nodes, columns and rows that nothing needs. */
@NullMarked
package dev.coppice.planner.optimizer.shape;

import org.jspecify.annotations.NullMarked;

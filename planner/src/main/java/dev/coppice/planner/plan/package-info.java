/** The nodes of query plans, logical and physical. */
@NullMarked
package dev.coppice.planner.plan;

import org.jspecify.annotations.NullMarked;

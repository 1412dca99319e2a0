/** Rules that move filters toward the scans, and infer new ones. */
@NullMarked
package dev.coppice.planner.optimizer.filter;

import org.jspecify.annotations.NullMarked;

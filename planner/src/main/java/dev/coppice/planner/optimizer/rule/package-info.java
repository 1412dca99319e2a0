/** What a rule is, and the bases that most rules extend. */
@NullMarked
package dev.coppice.planner.optimizer.rule;

import org.jspecify.annotations.NullMarked;

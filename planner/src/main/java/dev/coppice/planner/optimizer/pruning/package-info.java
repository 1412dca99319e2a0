/** Rules that let scans read fewer folders, files and leaves. */
@NullMarked
package dev.coppice.planner.optimizer.pruning;

import org.jspecify.annotations.NullMarked;

/** Hash aggregation. */
@NullMarked
package dev.coppice.exec.aggregate;

import org.jspecify.annotations.NullMarked;

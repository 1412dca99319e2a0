/** Reading tables, and all the pruning that happens while a query runs. */
@NullMarked
package dev.coppice.exec.scan;

import org.jspecify.annotations.NullMarked;

/** Compiles filters, projections and aggregate updates into fused Java loops. */
@NullMarked
package dev.coppice.exec.codegen;

import org.jspecify.annotations.NullMarked;

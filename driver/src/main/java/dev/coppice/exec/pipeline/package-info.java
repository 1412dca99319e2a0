/** Pipelines of operators, and the pool of threads that runs them. */
@NullMarked
package dev.coppice.exec.pipeline;

import org.jspecify.annotations.NullMarked;

/** Turns a physical plan into pipelines, and runs them. */
@NullMarked
package dev.coppice.exec.query;

import org.jspecify.annotations.NullMarked;

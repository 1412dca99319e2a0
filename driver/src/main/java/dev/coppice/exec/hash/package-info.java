/** Numbering keys and splitting rows by them, for joins and aggregation alike. */
@NullMarked
package dev.coppice.exec.hash;

import org.jspecify.annotations.NullMarked;

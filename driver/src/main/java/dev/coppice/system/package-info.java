/** The system tables, and the log of queries that they show. */
@NullMarked
package dev.coppice.system;

import org.jspecify.annotations.NullMarked;

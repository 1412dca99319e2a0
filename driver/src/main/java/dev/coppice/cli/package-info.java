/** The command line, which is a client of the JDBC driver. */
@NullMarked
package dev.coppice.cli;

import org.jspecify.annotations.NullMarked;

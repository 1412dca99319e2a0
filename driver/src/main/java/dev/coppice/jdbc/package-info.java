/**
 * The JDBC driver. Start with {@link dev.coppice.jdbc.CoppiceDriver} or {@link
 * dev.coppice.jdbc.CoppiceDataSource}.
 */
@NullMarked
package dev.coppice.jdbc;

import org.jspecify.annotations.NullMarked;

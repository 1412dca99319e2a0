/** The tree of key=value folders under a table, and walks of it. */
@NullMarked
package dev.coppice.storage.partition;

import org.jspecify.annotations.NullMarked;

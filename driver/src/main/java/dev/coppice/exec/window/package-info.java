/** Window functions, computed a page at a time over sorted rows that may be on disk. */
@NullMarked
package dev.coppice.exec.window;

import org.jspecify.annotations.NullMarked;

/** What the build needs to know of how code should be compiled. */
@NullMarked
package dev.coppice.storage.jit;

import org.jspecify.annotations.NullMarked;

/** The one exception type, its SQLSTATEs, and cancellation. */
@NullMarked
package dev.coppice.storage.error;

import org.jspecify.annotations.NullMarked;

/** SQL types, and single values of them. */
@NullMarked
package dev.coppice.storage.type;

import org.jspecify.annotations.NullMarked;

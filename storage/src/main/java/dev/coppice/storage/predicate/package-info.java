/** What a scan is looking for, in a form that statistics can answer. */
@NullMarked
package dev.coppice.storage.predicate;

import org.jspecify.annotations.NullMarked;

/** Sessions, their settings, and the path of a statement from its text to its rows. */
@NullMarked
package dev.coppice.engine;

import org.jspecify.annotations.NullMarked;

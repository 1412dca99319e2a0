/** A sample sales warehouse at any scale. */
@NullMarked
package dev.coppice.testdata.warehouse;

import org.jspecify.annotations.NullMarked;

/** The schemas and tables under a location. */
@NullMarked
package dev.coppice.storage.catalog;

import org.jspecify.annotations.NullMarked;

/** Listing folders and reading bytes, locally through NIO or anywhere else through Hadoop. */
@NullMarked
package dev.coppice.storage.io;

import org.jspecify.annotations.NullMarked;

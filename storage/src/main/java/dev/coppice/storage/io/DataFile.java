package dev.coppice.storage.io;

/**
 * One version of a file, as it was listed. Two are equal only if the file did not change between
 * the listings, so it serves as a cache key.
 */
public interface DataFile {
  /** Returns the whole path or URI as a person would write it, for messages. */
  String location();

  long size();

  /** Returns what runs the requests of this file's file system. */
  Requests requests();

  /**
   * Opens the file, or fails naming it. Bytes are known to be this version's only once {@link
   * OpenFile#checkUnchanged} has passed after reading them.
   */
  OpenFile open();

  /** Opens the file for one stretch, which is known to be this version's. */
  default byte[] fetch(long position, int length) {
    byte[] bytes = new byte[length];
    try (OpenFile open = open()) {
      open.read(position, bytes, 0, length);
      open.checkUnchanged();
    }
    return bytes;
  }
}

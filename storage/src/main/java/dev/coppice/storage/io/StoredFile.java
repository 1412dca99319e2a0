package dev.coppice.storage.io;

/** A file that a listing found. */
public non-sealed interface StoredFile extends Entry, DataFile {
  /** Returns when it was last written, in nanoseconds since 1970. */
  long modified();

  @Override
  default Requests requests() {
    return Requests.LOCAL;
  }
}

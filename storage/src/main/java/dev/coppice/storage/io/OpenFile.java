package dev.coppice.storage.io;

/** A file open for reading, by one thread at a time. Failures name the file. */
public interface OpenFile extends AutoCloseable {
  /** Reads exactly {@code length} bytes. */
  void read(long position, byte[] into, int offset, int length);

  /** Fails if the file was overwritten since it was listed, so that what was read may be a mix. */
  void checkUnchanged();

  @Override
  void close();
}

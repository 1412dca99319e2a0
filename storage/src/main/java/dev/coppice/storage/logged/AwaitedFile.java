package dev.coppice.storage.logged;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.io.DataFile;
import dev.coppice.storage.io.OpenFile;
import dev.coppice.storage.io.Requests;

/** A remote file whose reads a cancelled query doesn't wait for. */
public record AwaitedFile(DataFile file, Cancellation cancellation) implements DataFile, OpenFile {
  public static DataFile ifRemote(DataFile file, Cancellation cancellation) {
    return file.requests().areRemote() ? new AwaitedFile(file, cancellation) : file;
  }

  @Override
  public String location() {
    return file.location();
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public Requests requests() {
    return file.requests();
  }

  @Override
  public OpenFile open() {
    return this;
  }

  /** An abandoned request goes on, so it must not write to the caller's array. */
  @Override
  public void read(long position, byte[] into, int offset, int length) {
    byte[] bytes = requests().call(() -> file.fetch(position, length), cancellation);
    System.arraycopy(bytes, 0, into, offset, length);
  }

  /** Each request has checked for itself. */
  @Override
  public void checkUnchanged() {}

  @Override
  public void close() {}
}

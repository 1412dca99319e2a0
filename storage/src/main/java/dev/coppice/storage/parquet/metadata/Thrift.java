package dev.coppice.storage.parquet.metadata;

import dev.coppice.storage.parquet.encoding.Cursor;
import dev.coppice.storage.parquet.encoding.FormatException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TEndpointTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Reads Parquet's Thrift structures, in which no list or string may outgrow the bytes at hand. */
public final class Thrift {
  private Thrift() {}

  /** Fills the structure, and moves the cursor past it. */
  public static <T extends TBase<?, ?>> T read(T structure, Cursor input, String name) {
    try {
      structure.read(
          new TCompactProtocol(new Transport(input), input.remaining(), input.remaining()));
      return structure;
    } catch (TException e) {
      // Thrift goes on to print the whole structure, values and all.
      String reason = String.valueOf(e.getMessage()).split(" Struct: ", 2)[0];
      throw FormatException.unreadable("its %s is damaged (%s)", name, reason);
    }
  }

  /** Lets Thrift work on the array itself, which is much faster than on a stream. */
  private static final class Transport extends TEndpointTransport {
    private final Cursor input;

    Transport(Cursor input) throws TTransportException {
      super(TConfiguration.DEFAULT);
      this.input = input;
    }

    @Override
    public void checkReadBytesAvailable(long length) throws TTransportException {
      if (length < 0 || length > input.remaining()) {
        throw new TTransportException("it ends early");
      }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws TTransportException {
      checkReadBytesAvailable(length);
      System.arraycopy(input.data(), input.take(length), into, offset, length);
      return length;
    }

    @Override
    public byte[] getBuffer() {
      return input.data();
    }

    @Override
    public int getBufferPosition() {
      return input.position();
    }

    @Override
    public int getBytesRemainingInBuffer() {
      return input.remaining();
    }

    @Override
    public void consumeBuffer(int length) {
      input.take(length);
    }

    @Override
    public void write(byte[] from, int offset, int length) throws TTransportException {
      throw new TTransportException("Coppice never writes");
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void open() {}

    @Override
    public void close() {}
  }
}

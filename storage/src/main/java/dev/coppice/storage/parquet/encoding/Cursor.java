package dev.coppice.storage.parquet.encoding;

import dev.coppice.storage.jit.PerRow;

/**
 * A stretch of a {@link Buffers padded array} that is consumed from the front, never past its end.
 */
@PerRow
public final class Cursor {
  private final byte[] data;
  private final int end;
  private int position;

  public Cursor(byte[] data, int start, int length) {
    this.data = data;
    this.position = start;
    this.end = start + length;
  }

  public byte[] data() {
    return data;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes over some bytes, and returns where they start. */
  public int take(long length) {
    if (length < 0 || length > end - position) {
      throw FormatException.unreadable("a page ends before its values do");
    }
    int start = position;
    position += (int) length;
    return start;
  }

  /** Passes over some bytes, and returns a cursor of their own. */
  public Cursor split(int length) {
    return new Cursor(data, take(length), length);
  }

  public int readByte() {
    return data[take(1)] & 0xFF;
  }

  public int readInt() {
    return Buffers.getInt(data, take(Integer.BYTES));
  }

  public long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw FormatException.unreadable("a number is longer than 64 bits");
  }

  public long readZigZag() {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}

package dev.coppice.storage.parquet.page;

import dev.coppice.storage.parquet.encoding.Cursor;
import dev.coppice.storage.parquet.encoding.FormatException;

/**
 * Just enough of Thrift's compact protocol for page headers, which in a table of tiny files would
 * otherwise take longer to parse than the pages take to decode. Past the end it reads zeros, which
 * close every struct.
 */
final class CompactReader {
  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int BYTE = 3;
  private static final int SHORT = 4;
  private static final int INT = 5;
  private static final int LONG = 6;
  private static final int DOUBLE = 7;
  private static final int BINARY = 8;
  private static final int LIST = 9;
  private static final int SET = 10;
  private static final int MAP = 11;
  private static final int STRUCT = 12;
  private static final int MAX_DEPTH = 32;

  private final byte[] data;
  private final int end;
  private long position;
  private int fieldType;

  CompactReader(Cursor input) {
    data = input.data();
    position = input.position();
    end = input.position() + input.remaining();
  }

  long position() {
    return position;
  }

  boolean ranOut() {
    return position > end;
  }

  /** Returns the id of the field after this one, or zero at the end of the struct. */
  int nextField(int previous) {
    int header = readByte();
    fieldType = header & 0x0F;
    if (header == 0) {
      return 0;
    }
    return header >> 4 == 0 ? zigZag() : previous + (header >> 4);
  }

  int readInt() {
    expect(fieldType == INT);
    return zigZag();
  }

  boolean readBoolean() {
    expect(fieldType == TRUE || fieldType == FALSE);
    return fieldType == TRUE;
  }

  void enterStruct() {
    expect(fieldType == STRUCT);
  }

  void skipField() {
    skip(fieldType, 0);
  }

  private void skip(int type, int depth) {
    expect(depth < MAX_DEPTH);
    switch (type) {
      case TRUE, FALSE -> {}
      case BYTE -> position++;
      case SHORT, INT, LONG -> varint();
      case DOUBLE -> position += Double.BYTES;
      case BINARY -> {
        long length = varint() & 0xFFFF_FFFFL;
        position += length;
      }
      case LIST, SET -> {
        int header = readByte();
        for (long left = header >> 4 == 15 ? varint() : header >> 4;
            left > 0 && !ranOut();
            left--) {
          skipElement(header & 0x0F, depth);
        }
      }
      case MAP -> {
        long entries = varint();
        int types = entries == 0 ? 0 : readByte();
        for (; entries > 0 && !ranOut(); entries--) {
          skipElement(types >> 4, depth);
          skipElement(types & 0x0F, depth);
        }
      }
      case STRUCT -> {
        for (int field = nextField(0); field != 0; field = nextField(field)) {
          skip(fieldType, depth + 1);
        }
      }
      default -> expect(false);
    }
  }

  private void skipElement(int type, int depth) {
    skip(type == TRUE || type == FALSE ? BYTE : type, depth + 1);
  }

  private void expect(boolean condition) {
    if (!condition && !ranOut()) {
      throw FormatException.unreadable("a page header is damaged");
    }
  }

  private int zigZag() {
    int value = (int) varint();
    return (value >>> 1) ^ -(value & 1);
  }

  private long varint() {
    long value = 0;
    int next = 0x80;
    for (int shift = 0; next >= 0x80; shift += 7) {
      expect(shift < Long.SIZE);
      next = readByte();
      value |= (next & 0x7FL) << shift;
    }
    return value;
  }

  private int readByte() {
    long at = position++;
    return at < end ? data[(int) at] & 0xFF : 0;
  }
}

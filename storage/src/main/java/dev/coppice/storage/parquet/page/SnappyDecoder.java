package dev.coppice.storage.parquet.page;

import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.parquet.encoding.Cursor;
import dev.coppice.storage.type.Bytes;
import java.io.IOException;

/**
 * Expands one Snappy block, which is its expanded size followed by elements. An element is a
 * literal, whose bytes follow its tag, or a copy of bytes that are some offset back in the output.
 * The low two bits of the tag are 0 for a literal, and otherwise say how long the offset is.
 *
 * <p>A column of numbers compresses to a literal of a few bytes and a short copy for each value.
 * {@link #expandShortElements} takes such a pair from one load, and everything else goes through
 * {@link #expandElement}. Neither touches a byte outside the ranges that it was given.
 */
final class SnappyDecoder {
  /** The bytes of two words, which is what a short literal or copy moves whatever its length. */
  private static final int SHORT = 2 * Long.BYTES;

  /** The longest literal that shares a word with its tag and with a whole copy after it. */
  private static final int TINY = 4;

  /** A longer literal has its length in the bytes after the tag. */
  private static final int LONGEST_IN_TAG = 60;

  /** Returning this often gets the loop compiled early, and as a whole method. */
  private static final int STEPS_PER_CALL = 64;

  /** No step reads or writes further than 2 to this power. */
  private static final int STEP_BITS = 5;

  /**
   * For each tag of a copy: its length in the low byte, the offset's high bits where they belong,
   * and from bit 16 a mask for the bytes that follow. Other tags have 0, and so an offset of 0.
   */
  private static final int[] COPIES = new int[256];

  private static final int HIGH_OFFSET_BITS = 0x700;

  static {
    for (int high = 0; high < 64; high++) {
      COPIES[high << 2 | 1] = (4 + (high & 7)) | (high >> 3) << 8 | 0xFF << 16;
      COPIES[high << 2 | 2] = (1 + high) | 0xFFFF << 16;
    }
  }

  private final byte[] input;
  private final int inputEnd;
  private final byte[] output;
  private final int outputStart;
  private final int outputEnd;
  private int read;
  private int written;

  private SnappyDecoder(Cursor elements, byte[] output, int start, int length) {
    this.input = elements.data();
    this.read = elements.position();
    this.inputEnd = read + elements.remaining();
    this.output = output;
    this.outputStart = start;
    this.written = start;
    this.outputEnd = start + length;
  }

  /** Fills a stretch of the output, or fails if the block doesn't expand to exactly that. */
  static void expand(Cursor block, byte[] output, int start, int length) throws IOException {
    require(block.readVarint() == length, "its size is not the page's");
    SnappyDecoder decoder = new SnappyDecoder(block, output, start, length);
    while (decoder.read < decoder.inputEnd) {
      decoder.expandShortElements();
      decoder.expandElement();
    }
    require(decoder.written == decoder.outputEnd, "it ends early");
  }

  /**
   * Stops before the first element that is long, overlaps itself within a word, is damaged or is
   * near either end. Bytes written past an element are overwritten by those that follow.
   */
  private void expandShortElements() {
    byte[] source = input;
    byte[] target = output;
    int start = outputStart;
    int in = read;
    int out = written;
    int room = Math.min(inputEnd - in, outputEnd - out);
    for (int steps = Math.min(room >> STEP_BITS, STEPS_PER_CALL); steps > 0; steps--) {
      long word = Bytes.wordAt(source, in);
      int tag = (int) word & 0xFF;
      if ((tag & 3) == 0) {
        int length = (tag >> 2) + 1;
        if (tag >= TINY << 2) {
          if (length > SHORT) {
            break;
          }
          Bytes.putWord(target, out, Bytes.wordAt(source, in + 1));
          Bytes.putWord(target, out + 8, Bytes.wordAt(source, in + 9));
          in += 1 + length;
          out += length;
          continue;
        }
        Bytes.putWord(target, out, word >>> 8);
        in += 1 + length;
        out += length;
        // This is 8 * (1 + length), without waiting for the length.
        word >>>= 2 * tag + 16;
        tag = (int) word & 0xFF;
      }
      int copy = COPIES[tag];
      int length = copy & 0xFF;
      int offset = (copy & HIGH_OFFSET_BITS) | (((int) word >>> 8) & (copy >>> 16));
      int from = out - offset;
      // One branch for all three, or the first rare one would throw the compiled loop away.
      if (((offset - Long.BYTES) | (SHORT - length) | (from - start)) < 0) {
        break;
      }
      Bytes.putWord(target, out, Bytes.wordAt(target, from));
      Bytes.putWord(target, out + 8, Bytes.wordAt(target, from + 8));
      in += 1 + (tag & 3);
      out += length;
    }
    read = in;
    written = out;
  }

  private void expandElement() throws IOException {
    int tag = (int) readNumber(1);
    int length = (tag >> 2) + 1;
    switch (tag & 3) {
      case 0 -> literal(length > LONGEST_IN_TAG ? readNumber(length - LONGEST_IN_TAG) + 1 : length);
      case 1 -> copy((COPIES[tag] & HIGH_OFFSET_BITS) | readNumber(1), COPIES[tag] & 0xFF);
      case 2 -> copy(readNumber(2), length);
      default -> copy(readNumber(4), length);
    }
  }

  private void literal(long length) throws IOException {
    require(length <= Math.min(inputEnd - read, outputEnd - written), "a literal is too long");
    System.arraycopy(input, read, output, written, (int) length);
    read += (int) length;
    written += (int) length;
  }

  /** A copy that is longer than its offset repeats a pattern, which doubles with each pass. */
  @PerRow
  private void copy(long offset, int length) throws IOException {
    require(offset > 0 && offset <= written - outputStart, "a copy starts outside the page");
    require(length <= outputEnd - written, "a copy is too long");
    int from = written - (int) offset;
    for (int end = written + length; written < end; ) {
      int step = Math.min(written - from, end - written);
      System.arraycopy(output, from, output, written, step);
      written += step;
    }
  }

  @PerRow
  private long readNumber(int bytes) throws IOException {
    require(bytes <= inputEnd - read, "it ends early");
    long number = 0;
    for (int i = 0; i < bytes; i++) {
      number |= (input[read++] & 0xFFL) << (8 * i);
    }
    return number;
  }

  private static void require(boolean condition, String fault) throws IOException {
    if (!condition) {
      throw new IOException(fault);
    }
  }
}

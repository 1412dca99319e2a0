package dev.coppice.planner.function.value;

import dev.coppice.storage.error.ThreadCancellation;
import dev.coppice.storage.jit.PerRow;
import dev.coppice.storage.type.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Works on stretches of UTF-8 without decoding them. */
@PerRow
public final class Utf8 {
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = LOW_BITS << 7;

  private Utf8() {}

  public static int countCharacters(byte[] data, int start, int end) {
    int count = end - start;
    int at = start;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = Bytes.wordAt(data, at);
      count -= Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    for (; at < end; at++) {
      count -= isContinuation(data[at]) ? 1 : 0;
    }
    return count;
  }

  /** Returns the offset after so many characters, or the end if there are fewer. */
  public static int skip(byte[] data, int start, int end, long characters) {
    int offset = start;
    for (long left = characters; left > 0 && offset < end; left--) {
      do {
        offset++;
      } while (offset < end && isContinuation(data[offset]));
    }
    return offset;
  }

  /** Returns the offset of the last so many characters, or the start if there are fewer. */
  public static int skipBack(byte[] data, int start, int end, long characters) {
    int offset = end;
    for (long left = characters; left > 0 && offset > start; left--) {
      do {
        offset--;
      } while (offset > start && isContinuation(data[offset]));
    }
    return offset;
  }

  /** Returns the offset of the first occurrence, or -1. */
  public static int indexOf(byte[] data, int start, int end, byte[] wanted) {
    if (wanted.length == 0) {
      return start;
    }
    int tail = wanted.length - 1;
    long firsts = (wanted[0] & 0xFF) * LOW_BITS;
    long lasts = (wanted[tail] & 0xFF) * LOW_BITS;
    int from = start;
    // Eight places at once, at each of which the first and the last byte must both agree.
    for (; from < end - tail && from + tail <= data.length - Long.BYTES; from += Long.BYTES) {
      long differences =
          (Bytes.wordAt(data, from) ^ firsts) | (Bytes.wordAt(data, from + tail) ^ lasts);
      long candidates = (differences - LOW_BITS) & ~differences & HIGH_BITS;
      for (; candidates != 0; candidates &= candidates - 1) {
        int place = from + Long.numberOfTrailingZeros(candidates) / Byte.SIZE;
        if (occursAt(data, place, end, wanted)) {
          return place;
        }
      }
    }
    for (; from < end - tail; from++) {
      if (data[from] == wanted[0] && occursAt(data, from, end, wanted)) {
        return from;
      }
    }
    return -1;
  }

  /** A long text may nearly match at every place, which makes a search quadratic. */
  private static boolean occursAt(byte[] data, int place, int end, byte[] wanted) {
    if (wanted.length > Texts.LONG_PART) {
      ThreadCancellation.checkSometimes();
    }
    return startsWith(data, place, end, wanted);
  }

  public static boolean startsWith(byte[] data, int start, int end, byte[] prefix) {
    return end - start >= prefix.length
        && (prefix.length == 1
            ? data[start] == prefix[0]
            : Arrays.equals(data, start, start + prefix.length, prefix, 0, prefix.length));
  }

  public static boolean endsWith(byte[] data, int start, int end, byte[] suffix) {
    return end - start >= suffix.length && startsWith(data, end - suffix.length, end, suffix);
  }

  /** Returns a copy in upper or lower case. */
  public static byte[] changeCase(byte[] data, int start, int end, boolean upper) {
    byte[] changed = new byte[end - start];
    int firstLetter = upper ? 'a' : 'A';
    int i = 0;
    for (; i <= changed.length - Long.BYTES; i += Long.BYTES) {
      long word = Bytes.wordAt(data, start + i);
      if ((word & HIGH_BITS) != 0) {
        break;
      }
      // The first sum sets the high bit of bytes from the first letter on, the second past the
      // last.
      long letters =
          (word + (128 - firstLetter) * LOW_BITS) & ~(word + (128 - 26 - firstLetter) * LOW_BITS);
      Bytes.putWord(changed, i, word ^ (letters & HIGH_BITS) >>> 2);
    }
    for (; i < changed.length; i++) {
      byte value = data[start + i];
      if (value < 0) {
        String text = new String(data, start, end - start, StandardCharsets.UTF_8);
        return (upper ? LetterCase.upper(text) : LetterCase.lower(text))
            .getBytes(StandardCharsets.UTF_8);
      }
      changed[i] = value >= firstLetter && value < firstLetter + 26 ? (byte) (value ^ ' ') : value;
    }
    return changed;
  }

  private static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }
}

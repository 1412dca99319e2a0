package dev.coppice.storage.type;

import dev.coppice.storage.jit.PerRow;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A STRING or BINARY value. Its order is that of unsigned bytes, which is code point order. */
@PerRow
public final class Bytes implements Comparable<Bytes> {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Reads eight bytes at once, the first of them as the lowest. */
  public static long wordAt(byte[] data, int offset) {
    return (long) WORDS.get(data, offset);
  }

  /** Reads fewer than eight bytes as {@link #wordAt} does, with zeros in place of the rest. */
  public static long shortWordAt(byte[] data, int offset, int length) {
    if (offset <= data.length - Long.BYTES) {
      return wordAt(data, offset) & ~(-1L << (Byte.SIZE * length));
    }
    long word = 0;
    for (int i = length - 1; i >= 0; i--) {
      word = word << Byte.SIZE | (data[offset + i] & 0xFF);
    }
    return word;
  }

  /** Compares two stretches of one length. For short ones this is quicker than the JDK's way. */
  public static boolean same(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
    if (length < Long.BYTES) {
      return shortWordAt(left, leftStart, length) == shortWordAt(right, rightStart, length);
    }
    int last = length - Long.BYTES;
    long difference = wordAt(left, leftStart + last) ^ wordAt(right, rightStart + last);
    for (int i = 0; i < last && difference == 0; i += Long.BYTES) {
      difference = wordAt(left, leftStart + i) ^ wordAt(right, rightStart + i);
    }
    return difference == 0;
  }

  public static void putWord(byte[] data, int offset, long word) {
    WORDS.set(data, offset, word);
  }

  private final byte[] array;

  /** Takes the array over: nobody may change it afterwards. */
  public Bytes(byte[] array) {
    this.array = array;
  }

  public static Bytes of(String text) {
    return new Bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Returns a text that sorts after all that start with this prefix, or null if none does. */
  public static byte @Nullable [] successor(byte[] prefix) {
    for (int last = prefix.length - 1; last >= 0; last--) {
      if (prefix[last] != (byte) 0xFF) {
        byte[] successor = Arrays.copyOf(prefix, last + 1);
        successor[last]++;
        return successor;
      }
    }
    return null;
  }

  /** Returns the bytes themselves, for reading only. */
  public byte[] array() {
    return array;
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  @Override
  public String toString() {
    return new String(array, StandardCharsets.UTF_8);
  }
}

package dev.coppice.planner.function.value;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.error.ThreadCancellation;
import dev.coppice.storage.jit.PerRow;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A LIKE pattern, matched on bytes and without backtracking. */
@PerRow
public final class LikePattern {
  /** Stands for {@code _}. UTF-8 never holds this byte. */
  private static final byte ANY_CHARACTER = (byte) 0xFF;

  /** What stands between two {@code %}. */
  private static final class Piece {
    private final byte[] bytes;
    private final boolean plain;
    private final int characters;

    Piece(byte[] bytes) {
      this.bytes = bytes;
      this.plain = Utf8.indexOf(bytes, 0, bytes.length, new byte[] {ANY_CHARACTER}) < 0;
      this.characters = Utf8.countCharacters(bytes, 0, bytes.length);
    }

    /** Returns where a match from {@code start} ends, or -1. */
    int matchAt(byte[] data, int start, int end) {
      int offset = start;
      for (byte wanted : bytes) {
        if (offset >= end || (wanted != data[offset] && wanted != ANY_CHARACTER)) {
          return -1;
        }
        offset = wanted == ANY_CHARACTER ? Utf8.skip(data, offset, end, 1) : offset + 1;
      }
      return offset;
    }

    /** Returns where the first match ends, or -1. */
    int find(byte[] data, int start, int end) {
      if (plain) {
        int found = Utf8.indexOf(data, start, end, bytes);
        return found < 0 ? -1 : found + bytes.length;
      }
      for (int from = start; from < end; from = Utf8.skip(data, from, end, 1)) {
        if (bytes.length > Texts.LONG_PART) {
          ThreadCancellation.checkSometimes();
        }
        int after = matchAt(data, from, end);
        if (after >= 0) {
          return after;
        }
      }
      return -1;
    }

    boolean matchesEnd(byte[] data, int start, int end) {
      int from = plain ? end - bytes.length : Utf8.skipBack(data, start, end, characters);
      return from >= start && matchAt(data, from, end) == end;
    }
  }

  private final Piece[] pieces;

  /** The text between the signs, if the pattern is no more than {@code %text%}. */
  private final byte @Nullable [] contained;

  public LikePattern(String pattern, String escape) {
    if (escape.length() != 1) {
      throw SqlState.BAD_ARGUMENT.error(
          "The escape of LIKE must be one character, not '%s'", escape);
    }
    List<Piece> found = new ArrayList<>();
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    int[] characters = pattern.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] == escape.charAt(0)) {
        i++;
        if (i == characters.length || ("%_" + escape).indexOf(characters[i]) < 0) {
          throw SqlState.BAD_ARGUMENT.error(
              "In the LIKE pattern '%s', %s may stand only before %%, _ or itself",
              pattern, escape);
        }
      } else if (characters[i] == '%') {
        found.add(new Piece(piece.toByteArray()));
        piece.reset();
        continue;
      } else if (characters[i] == '_') {
        piece.write(ANY_CHARACTER);
        continue;
      }
      piece.writeBytes(Character.toString(characters[i]).getBytes(StandardCharsets.UTF_8));
    }
    found.add(new Piece(piece.toByteArray()));
    pieces = found.toArray(new Piece[0]);
    boolean searches =
        pieces.length == 3
            && pieces[0].bytes.length == 0
            && pieces[1].plain
            && pieces[2].bytes.length == 0;
    contained = searches ? pieces[1].bytes : null;
  }

  /** Returns what every match starts with. */
  public byte[] prefix() {
    byte[] first = pieces[0].bytes;
    int wildcard = Utf8.indexOf(first, 0, first.length, new byte[] {ANY_CHARACTER});
    return Arrays.copyOf(first, wildcard < 0 ? first.length : wildcard);
  }

  /** Whether every text that starts with the prefix matches. */
  public boolean isOnlyPrefix() {
    return pieces.length == 2 && pieces[0].plain && pieces[1].bytes.length == 0;
  }

  public boolean matches(byte[] data, int start, int end) {
    if (contained != null) {
      return Utf8.indexOf(data, start, end, contained) >= 0;
    }
    int offset = pieces[0].matchAt(data, start, end);
    int last = pieces.length - 1;
    if (last == 0) {
      return offset == end;
    }
    for (int i = 1; i < last && offset >= 0; i++) {
      offset = pieces[i].find(data, offset, end);
    }
    return offset >= 0 && pieces[last].matchesEnd(data, offset, end);
  }
}

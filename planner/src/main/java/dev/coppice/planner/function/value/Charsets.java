package dev.coppice.planner.function.value;

import dev.coppice.storage.error.SqlState;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;

/** Converts text to and from the character sets that Spark allows. Nothing is replaced silently. */
public final class Charsets {
  private static final List<String> NAMES =
      List.of("US-ASCII", "ISO-8859-1", "UTF-8", "UTF-16BE", "UTF-16LE", "UTF-16", "UTF-32");

  private Charsets() {}

  public static byte[] encode(String text, String charset) {
    try {
      ByteBuffer encoded = named(charset).newEncoder().encode(CharBuffer.wrap(text));
      byte[] bytes = new byte[encoded.remaining()];
      encoded.get(bytes);
      return bytes;
    } catch (CharacterCodingException e) {
      throw SqlState.BAD_ARGUMENT.error("'%s' can't be written in %s", text, charset).causedBy(e);
    }
  }

  public static String decode(byte[] bytes, String charset) {
    try {
      return named(charset).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw SqlState.BAD_ARGUMENT.error("The bytes are not valid %s", charset).causedBy(e);
    }
  }

  private static Charset named(String name) {
    if (!NAMES.contains(name.toUpperCase(Locale.ROOT))) {
      throw SqlState.BAD_ARGUMENT.error("'%s' is not one of the character sets %s", name, NAMES);
    }
    return Charset.forName(name);
  }
}

package dev.coppice.storage.io;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code %XX} escapes of folder names and URIs. */
public final class PercentEscapes {
  private static final Pattern RUN = Pattern.compile("(?:%\\p{XDigit}{2})++");
  private static final HexFormat ESCAPED = HexFormat.of().withPrefix("%");

  private PercentEscapes() {}

  /** Decodes once, as UTF-8. Unlike URLDecoder, it keeps {@code +} and whatever is malformed. */
  public static String decode(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    return RUN.matcher(text).replaceAll(run -> Matcher.quoteReplacement(decodeRun(run.group())));
  }

  /** Escapes a path for a URI, byte for byte. */
  static String encodePath(String path) {
    return ESCAPED
        .formatHex(path.getBytes(StandardCharsets.UTF_8))
        .replace("%2f", "/")
        .replace("%3a", ":");
  }

  private static String decodeRun(String run) {
    ByteBuffer bytes = ByteBuffer.wrap(ESCAPED.parseHex(run));
    StringBuilder text = new StringBuilder();
    CharBuffer decoded = CharBuffer.allocate(bytes.remaining());
    while (StandardCharsets.UTF_8.newDecoder().decode(bytes, decoded, true).isError()) {
      int escape = 3 * bytes.position();
      text.append(decoded.flip()).append(run, escape, escape + 3);
      decoded.clear();
      bytes.get();
    }
    return text.append(decoded.flip()).toString();
  }
}

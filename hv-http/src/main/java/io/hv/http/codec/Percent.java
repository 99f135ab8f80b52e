package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.HexFormat;

/**
 * Percent-encoding as browsers do it. Unlike {@link java.net.URLDecoder}, it takes a percent sign
 * that starts no escape for itself, as in {@code ?q=100%}.
 */
public final class Percent {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Percent() {}

  /** Decodes part of a path, in which a plus is a plus. */
  public static String decodePath(String text) {
    return decode(text, UTF_8);
  }

  /** Decodes a name or value of a query or form, in which a plus is a space. */
  static String decodeField(String text, Charset charset) {
    return decode(text.replace('+', ' '), charset);
  }

  private static String decode(String text, Charset charset) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    byte[] bytes = text.getBytes(charset);
    int length = 0;
    for (int at = 0; at < bytes.length; length++) {
      if (bytes[at] == '%'
          && at + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[at + 1])
          && HexFormat.isHexDigit(bytes[at + 2])) {
        int high = HexFormat.fromHexDigit(bytes[at + 1]);
        bytes[length] = (byte) (high << 4 | HexFormat.fromHexDigit(bytes[at + 2]));
        at += 3;
      } else {
        bytes[length] = bytes[at++];
      }
    }
    return new String(bytes, 0, length, charset);
  }

  /**
   * Makes a URL as a person wrote it fit for the wire, by encoding spaces and other scripts.
   *
   * @throws IllegalArgumentException if it has a control character
   */
  public static String encodeUrl(String url) {
    byte[] bytes = url.getBytes(UTF_8);
    if (Syntax.findControl(bytes, 0, bytes.length) < bytes.length) {
      throw new IllegalArgumentException(
          "the URL %s has a line break or other control character: remove or encode it"
              .formatted(Syntax.quote(url)));
    }
    return encodeInvisible(bytes);
  }

  static String encodeInvisible(byte[] bytes) {
    StringBuilder text = new StringBuilder(bytes.length);
    for (byte b : bytes) {
      if (b > ' ') {
        text.append((char) b);
      } else {
        HEX.toHexDigits(text.append('%'), b);
      }
    }
    return text.toString();
  }
}

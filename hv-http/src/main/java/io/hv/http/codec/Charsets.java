package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.Headers;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.TreeMap;

/** The encoding of a message's text. */
public final class Charsets {
  /**
   * A table, because the JDK searches the class path each time it is given an unknown name. It
   * lacks ASCII, which UTF-8 reads just as well.
   */
  private static final class Known {
    static final Map<String, Charset> BY_NAME = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
      for (Charset charset : Charset.availableCharsets().values()) {
        if (charset.canEncode() && !charset.equals(US_ASCII)) {
          BY_NAME.put(charset.name(), charset);
          charset.aliases().forEach(alias -> BY_NAME.put(alias, charset));
        }
      }
    }
  }

  private Charsets() {}

  /** Returns the charset that {@code Content-Type} names, or UTF-8 if it names no known one. */
  public static Charset of(Headers headers) {
    return headers
        .get("Content-Type")
        .flatMap(type -> Parameters.parse(type).get("charset"))
        .filter(name -> !name.equalsIgnoreCase("utf-8"))
        .map(name -> Known.BY_NAME.get(name))
        .orElse(UTF_8);
  }

  public static String decode(Headers headers, byte[] body) {
    return new String(body, of(headers));
  }
}

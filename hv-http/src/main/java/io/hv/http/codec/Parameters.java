package io.hv.http.codec;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A header's value of the form {@code value; name=token; name="quoted"}: RFC 9110, 5.6.6.
 *
 * @param value what comes before the first semicolon, in lower case
 * @param byName the first of each parameter, by its name in lower case
 */
public record Parameters(String value, Map<String, String> byName) {

  /** Takes any text, in linear time. */
  public static Parameters parse(String text) {
    int at = find(text, 0, ";");
    String value = fold(text.substring(0, at));
    Map<String, String> byName = new HashMap<>();
    while (at < text.length()) {
      int equals = find(text, at + 1, "=;");
      String name = fold(text.substring(at + 1, equals));
      at = find(text, equals, ";");
      if (equals < at) {
        String plain = text.substring(equals + 1, at).trim();
        if (plain.startsWith("\"")) {
          StringBuilder quoted = new StringBuilder();
          at = find(text, unquote(text, text.indexOf('"', equals) + 1, quoted), ";");
          plain = quoted.toString();
        }
        byName.putIfAbsent(name, plain);
      }
    }
    return new Parameters(value, byName);
  }

  /** Returns a parameter, whose name must be given in lower case. */
  public Optional<String> get(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /**
   * Returns where a quoted string ends. Browsers do not escape a backslash, so one is kept unless
   * it stands before another, or before a quote that is not the last character.
   */
  private static int unquote(String text, int from, StringBuilder into) {
    int at = from;
    while (at < text.length() && text.charAt(at) != '"') {
      boolean escape =
          text.startsWith("\\\\", at) || (text.startsWith("\\\"", at) && at + 2 < text.length());
      at += escape ? 1 : 0;
      into.append(text.charAt(at++));
    }
    return at;
  }

  private static int find(String text, int from, String stops) {
    int at = from;
    while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return at;
  }

  private static String fold(String text) {
    return text.trim().toLowerCase(Locale.ROOT);
  }
}

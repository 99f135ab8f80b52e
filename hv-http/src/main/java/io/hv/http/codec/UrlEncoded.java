package io.hv.http.codec;

import io.hv.http.HttpException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A cursor over {@code name=value&name=value}, the form of queries and of posted forms. */
public final class UrlEncoded {
  /** A field of two bytes takes some hundred in a map, so their number needs a limit of its own. */
  private static final int MAX_FIELDS = 10_000;

  private final String text;
  private final Charset charset;
  private int start;
  private int equals;
  private int end;

  private UrlEncoded(String text, int from, Charset charset) {
    this.text = text;
    this.charset = charset;
    this.end = from - 1;
  }

  /** Returns the first value of {@code name} in the text that starts at {@code from}. */
  public static Optional<String> first(String text, int from, Charset charset, String name) {
    for (UrlEncoded field = new UrlEncoded(text, from, charset); field.next(); ) {
      if (field.name().equals(name)) {
        return Optional.of(field.value());
      }
    }
    return Optional.empty();
  }

  /** Returns every value of every name, in order and unmodifiable. */
  public static Map<String, List<String>> all(String text, int from, Charset charset) {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    int count = 0;
    for (UrlEncoded field = new UrlEncoded(text, from, charset); field.next(); ) {
      if (++count > MAX_FIELDS) {
        throw new HttpException(400, "there are more than " + MAX_FIELDS + " fields");
      }
      fields.computeIfAbsent(field.name(), _ -> new ArrayList<>(1)).add(field.value());
    }
    fields.replaceAll((_, values) -> List.copyOf(values));
    return Collections.unmodifiableMap(fields);
  }

  private boolean next() {
    start = end + 1;
    while (start < text.length() && text.charAt(start) == '&') {
      start++;
    }
    if (start >= text.length()) {
      return false;
    }
    end = find('&', text.length());
    equals = find('=', end);
    return true;
  }

  private int find(char c, int to) {
    int at = text.indexOf(c, start, to);
    return at < 0 ? to : at;
  }

  private String name() {
    return Percent.decodeField(text.substring(start, equals), charset);
  }

  private String value() {
    return equals == end ? "" : Percent.decodeField(text.substring(equals + 1, end), charset);
  }
}

package io.hv.http.storm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes apart all that a server sent on one connection, with none of hv's own parsing. */
final class Transcript {
  /** A response whose head is whole. Header names are in lower case. */
  @SuppressWarnings("ArrayRecordComponent") // Answers are never compared whole.
  record Answer(int status, Map<String, String> headers, byte[] body, boolean whole) {
    Optional<String> header(String name) {
      return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
    }
  }

  private final String text;
  private int at;

  Transcript(String text) {
    this.text = text;
  }

  boolean isAtEnd() {
    return at == text.length();
  }

  /** Returns the next final response, or null if the text ends before its head does. */
  @Nullable Answer next(boolean toHead) {
    String head = upTo("\r\n\r\n");
    if (head == null) {
      return null;
    }
    List<String> lines = head.lines().toList();
    if (!lines.getFirst().startsWith("HTTP/1.1 ")) {
      throw new AssertionError("this is no status line: " + lines.getFirst());
    }
    int status = Integer.parseInt(lines.getFirst(), 9, 12, 10);
    if (status == 100) {
      return next(toHead);
    }
    Map<String, String> headers = new HashMap<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] field = line.split(": ", 2);
      headers.put(field[0].toLowerCase(Locale.ROOT), field[1]);
    }
    StringBuilder body = new StringBuilder();
    String length = headers.get("content-length");
    boolean whole =
        toHead || (length == null ? readChunks(body) : read(Integer.parseInt(length), body));
    return new Answer(status, headers, body.toString().getBytes(ISO_8859_1), whole);
  }

  private boolean readChunks(StringBuilder body) {
    for (String line = upTo("\r\n"); line != null; line = upTo("\r\n")) {
      int size = Integer.parseInt(line, 16);
      if (!read(size, body) || !"".equals(upTo("\r\n"))) {
        return false;
      }
      if (size == 0) {
        return true;
      }
    }
    return false;
  }

  private boolean read(int count, StringBuilder body) {
    int from = at;
    at = Math.min(text.length(), at + count);
    body.append(text, from, at);
    return at - from == count;
  }

  private @Nullable String upTo(String end) {
    int found = text.indexOf(end, at);
    String part = found < 0 ? null : text.substring(at, found);
    at = found < 0 ? text.length() : found + end.length();
    return part;
  }
}

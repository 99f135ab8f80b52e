package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hv.http.HttpException;
import java.util.Arrays;

/** Reads the first line of a message, given whole and without its CR LF, into a {@link Head}. */
final class StartLine {
  private static final int VERSION_BYTES = "HTTP/1.1".length();
  private static final long HTTP_1_1 = word("HTTP/1.1");

  /** These come out as constants, which cost nothing to make and little to compare. */
  private static final String[] METHODS = {
    "GET", "POST", "PUT", "DELETE", "HEAD", "PATCH", "OPTIONS"
  };

  private static final long[] METHOD_WORDS = new long[METHODS.length];

  static {
    for (int i = 0; i < METHODS.length; i++) {
      METHOD_WORDS[i] = word(METHODS[i].concat(" "));
    }
  }

  private StartLine() {}

  private static long word(String text) {
    return Syntax.word(Arrays.copyOf(text.getBytes(ISO_8859_1), Long.BYTES), 0);
  }

  static void readRequest(Head head, byte[] bytes, int from, int to) {
    head.method = method(bytes, from, to);
    int methodEnd = from + head.method.length();
    int targetEnd = to - VERSION_BYTES - 1;
    if (methodEnd == from
        || methodEnd + 1 >= targetEnd
        || bytes[methodEnd] != ' '
        || bytes[targetEnd] != ' ') {
      throw malformed(bytes, from, to, "GET /path HTTP/1.1");
    }
    readVersion(head, bytes, targetEnd + 1);
    head.target = target(bytes, methodEnd + 1, targetEnd);
    if (head.method.equals("CONNECT")) {
      throw new HttpException(501, "CONNECT is not supported");
    }
    if (!Target.isValid(head.method, head.target)) {
      throw new HttpException(
          400, "the target " + Syntax.quote(head.target) + " is neither a /path nor an http URL");
    }
  }

  static void readResponse(Head head, byte[] bytes, int from, int to) {
    int code = from + VERSION_BYTES + 1;
    int codeEnd = code + 3;
    if (codeEnd > to
        || bytes[code - 1] != ' '
        || (codeEnd < to && bytes[codeEnd] != ' ')
        || bytes[code] < '1'
        || bytes[code] > '5'
        || !isDigit(bytes[code + 1])
        || !isDigit(bytes[code + 2])) {
      throw malformed(bytes, from, to, "HTTP/1.1 200 OK");
    }
    readVersion(head, bytes, from);
    head.status = (bytes[code] - '0') * 100 + (bytes[code + 1] - '0') * 10 + bytes[code + 2] - '0';
  }

  private static void readVersion(Head head, byte[] bytes, int at) {
    if (Syntax.word(bytes, at) == HTTP_1_1) {
      return;
    }
    String version = new String(bytes, at, VERSION_BYTES, ISO_8859_1);
    boolean wellFormed =
        version.startsWith("HTTP/")
            && isDigit(bytes[at + 5])
            && bytes[at + 6] == '.'
            && isDigit(bytes[at + 7]);
    if (!wellFormed || bytes[at + 5] != '1') {
      throw new HttpException(
          wellFormed ? 505 : 400,
          "the version " + Syntax.quote(version) + " is not supported: use HTTP/1.1");
    }
    head.http10 = bytes[at + 7] == '0';
  }

  /** Returns the token that a line starts with, which may be empty. */
  private static String method(byte[] bytes, int from, int to) {
    if (to - from >= Long.BYTES) {
      long word = Syntax.word(bytes, from);
      for (int i = 0; i < METHODS.length; i++) {
        long nameAndSpace = -1L >>> (Long.SIZE - (METHODS[i].length() + 1) * Byte.SIZE);
        if ((word & nameAndSpace) == METHOD_WORDS[i]) {
          return METHODS[i];
        }
      }
    }
    return new String(bytes, from, Syntax.skipToken(bytes, from, to) - from, ISO_8859_1);
  }

  private static String target(byte[] bytes, int from, int to) {
    // The space that follows ends the search, so it may look that far and beyond, a word at a time.
    int unusual = Syntax.findInvisible(bytes, from, to + VERSION_BYTES);
    if (unusual == to) {
      return new String(bytes, from, to - from, ISO_8859_1);
    }
    for (int at = unusual; at < to; at++) {
      if (Syntax.isBlank(bytes[at])) {
        throw new HttpException(
            400, "the target " + Syntax.quote(bytes, from, to) + " has a space: write it as %20");
      }
    }
    return Percent.encodeInvisible(Arrays.copyOfRange(bytes, from, to));
  }

  private static boolean isDigit(byte c) {
    return c >= '0' && c <= '9';
  }

  private static HttpException malformed(byte[] bytes, int from, int to, String example) {
    return new HttpException(
        400, "the first line " + Syntax.quote(bytes, from, to) + " is not like " + example);
  }
}

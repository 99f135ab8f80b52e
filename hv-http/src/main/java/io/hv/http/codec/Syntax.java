package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.HexFormat;

/**
 * The character classes of RFC 9110, and searches for them. A search covers {@code from} up to but
 * not including {@code to}, and returns {@code to} if it finds nothing.
 */
public final class Syntax {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7f * ONES;
  private static final long HIGH_BITS = ~LOW_BITS;
  private static final int MAX_QUOTED_CHARS = 64;

  private static final boolean[] TOKEN = alphanumericAnd("!#$%&'*+-.^_`|~");
  private static final boolean[] HOST = alphanumericAnd("-._~%!$&'()*+,;=:[]");

  private Syntax() {}

  private static boolean[] alphanumericAnd(String others) {
    boolean[] members = new boolean[256];
    for (int c = 0; c < 128; c++) {
      members[c] = Character.isLetterOrDigit(c) || others.indexOf(c) >= 0;
    }
    return members;
  }

  /** Reads eight bytes, the first of them into the lowest bits. */
  static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  /** Finds a control character, which is where a line ends or goes wrong. */
  static int findControl(byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = word(bytes, at);
      long found = ~(atLeast(' ', word) | word) & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < to && !isControl(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Finds a byte that is not visible ASCII. */
  static int findInvisible(byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = word(bytes, at);
      long found = (~atLeast('!', word) | word) & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < to && bytes[at] > ' ' && bytes[at] != 0x7f) {
      at++;
    }
    return at;
  }

  /**
   * Sets the top bit of each byte whose other seven are {@code least} or more, but not DEL. Adding
   * one wraps DEL round to zero, and no sum carries into the next byte.
   */
  private static long atLeast(int least, long word) {
    return (((word & LOW_BITS) + ONES) & LOW_BITS) + (0x7f - least) * ONES;
  }

  static int skipToken(byte[] bytes, int from, int to) {
    return skip(TOKEN, bytes, from, to);
  }

  static int skipHost(byte[] bytes, int from, int to) {
    return skip(HOST, bytes, from, to);
  }

  private static int skip(boolean[] members, byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && members[bytes[at] & 0xff]) {
      at++;
    }
    return at;
  }

  static int skipBlanks(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isBlank(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Returns where the range ends without its trailing blanks. */
  static int trimBlanks(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && isBlank(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  static boolean isBlank(int c) {
    return c == ' ' || c == '\t';
  }

  static boolean isControl(int c) {
    return (c >= 0 && c < ' ') || c == 0x7f;
  }

  static boolean equalsIgnoreCase(byte[] bytes, int from, int to, String ascii) {
    if (to - from != ascii.length()) {
      return false;
    }
    for (int i = 0; i < ascii.length(); i++) {
      int c = ascii.charAt(i);
      int difference = bytes[from + i] ^ c;
      if (difference != 0 && (difference != 0x20 || (c | 0x20) < 'a' || (c | 0x20) > 'z')) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether a list with commas between its items has {@code item}, in any case. */
  static boolean listContains(byte[] bytes, int from, int to, String item) {
    for (int start = from, end; start < to; start = end + 1) {
      start = skipBlanks(bytes, start, to);
      end = start;
      while (end < to && bytes[end] != ',') {
        end++;
      }
      if (equalsIgnoreCase(bytes, start, trimBlanks(bytes, start, end), item)) {
        return true;
      }
    }
    return false;
  }

  /** Returns {@code text} if it is a token, and otherwise throws, calling it {@code what}. */
  public static String requireToken(String what, String text) {
    boolean valid = !text.isEmpty();
    for (int i = 0; valid && i < text.length(); i++) {
      valid = text.charAt(i) < TOKEN.length && TOKEN[text.charAt(i)];
    }
    if (!valid) {
      throw new IllegalArgumentException(
          "%s %s is not valid: use letters, digits and !#$%%&'*+-.^_`|~"
              .formatted(what, quote(text)));
    }
    return text;
  }

  /** Writes a time limit for a message, as in {@code 0.25 s}. */
  public static String seconds(Duration limit) {
    return BigDecimal.valueOf(limit.toNanos(), 9).stripTrailingZeros().toPlainString() + " s";
  }

  /** Quotes a peer's text for a message: short, and on one line. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < Math.min(text.length(), MAX_QUOTED_CHARS); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c)) {
        quoted.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append(text.length() > MAX_QUOTED_CHARS ? "...\"" : "\"").toString();
  }

  static String quote(byte[] bytes, int from, int to) {
    return quote(new String(bytes, from, to - from, UTF_8));
  }
}

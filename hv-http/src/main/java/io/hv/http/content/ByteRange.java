package io.hv.http.content;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bytes of a file that a {@code Range} header asks for, both ends included. */
record ByteRange(long first, long last) {
  private static final Pattern ONE =
      Pattern.compile("bytes *+= *+(\\d*+) *+- *+(\\d*+)", Pattern.CASE_INSENSITIVE);

  /**
   * Returns null for a header to ignore, as RFC 9110, 14.2 allows: one that is malformed or has
   * several ranges. A range that lies outside the file has no positive {@link #count}.
   */
  static @Nullable ByteRange parse(String header, long size) {
    Matcher range = ONE.matcher(header);
    if (!range.matches() || size == 0) {
      return null;
    }
    String from = range.group(1);
    String to = range.group(2);
    if (from.isEmpty()) {
      return to.isEmpty() ? null : new ByteRange(Math.max(0, size - number(to)), size - 1);
    }
    long last = to.isEmpty() ? Long.MAX_VALUE : number(to);
    return last < number(from) ? null : new ByteRange(number(from), Math.min(last, size - 1));
  }

  private static long number(String digits) {
    try {
      return Long.parseLong(digits);
    } catch (NumberFormatException tooLarge) {
      return Long.MAX_VALUE;
    }
  }

  long count() {
    return last - first + 1;
  }
}

package io.hv.http.codec;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Dates as HTTP writes them: {@code Mon, 04 Jan 2027 19:40:57 GMT}. */
public final class HttpDate {
  private static final int DAY_INDEX = "Mon, ".length();

  private HttpDate() {}

  public static String format(Instant instant) {
    // A pattern of our own would load locale data; this one lacks only the day's leading zero.
    StringBuilder text = new StringBuilder();
    DateTimeFormatter.RFC_1123_DATE_TIME.formatTo(instant.atOffset(ZoneOffset.UTC), text);
    return (text.charAt(DAY_INDEX + 1) == ' ' ? text.insert(DAY_INDEX, '0') : text).toString();
  }

  /** Reads a date in any of the three forms of RFC 9110, 5.6.7. */
  public static Optional<Instant> parse(String text) {
    for (DateTimeFormatter form : Forms.ALL) {
      try {
        return Optional.of(form.parse(text, Instant::from));
      } catch (DateTimeParseException otherForm) {
        // The next may fit.
      }
    }
    return Optional.empty();
  }

  /** Loaded when the first date is read. */
  private static final class Forms {
    static final List<DateTimeFormatter> ALL =
        List.of(
            DateTimeFormatter.RFC_1123_DATE_TIME,
            obsolete("EEEE, dd-MMM-yy HH:mm:ss 'GMT'"),
            obsolete("EEE MMM ppd HH:mm:ss yyyy"));

    private static DateTimeFormatter obsolete(String pattern) {
      return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
    }
  }
}

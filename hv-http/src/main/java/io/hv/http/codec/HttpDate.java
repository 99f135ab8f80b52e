package io.hv.http.codec;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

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
}

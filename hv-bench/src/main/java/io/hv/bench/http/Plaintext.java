package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** What every server answers. */
final class Plaintext {
  static final String PATH = "/plaintext";
  static final String TEXT = "Hello, World!";
  static final byte[] BYTES = TEXT.getBytes(US_ASCII);
  // What hv's Response.text sends, so that all replies are as long.
  static final String TYPE = "text/plain; charset=utf-8";

  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US);

  private Plaintext() {}

  /** The value of a Date header. Peers ask once a second. */
  static String date() {
    return DATE.format(ZonedDateTime.now(ZoneOffset.UTC));
  }
}

package io.hv.http.events;

import io.hv.http.codec.Syntax;
import java.time.Duration;

/** The lines of {@code text/event-stream}. */
final class EventText {
  static final String KEEP_ALIVE = ":\n\n";

  private EventText() {}

  /** Returns the end of an event: a line for each line of its data, and an empty one. */
  static String data(String data) {
    String lines = data.replace("\r\n", "\n").replace('\r', '\n');
    return "data: " + lines.replace("\n", "\ndata: ") + "\n\n";
  }

  static String name(String name) {
    return name.isEmpty() ? "" : "event: " + requireOneLine("name", name) + "\n";
  }

  static String id(String id) {
    return "id: " + requireOneLine("id", id) + "\n";
  }

  static String retry(Duration delay) {
    if (delay.isNegative()) {
      throw new IllegalArgumentException("the retry delay must not be negative, but is " + delay);
    }
    return "retry: " + delay.toMillis() + "\n\n";
  }

  private static String requireOneLine(String what, String value) {
    if (value.indexOf('\r') >= 0 || value.indexOf('\n') >= 0 || value.indexOf(0) >= 0) {
      throw new IllegalArgumentException(
          "the event %s %s has CR, LF or NUL: remove or encode it"
              .formatted(what, Syntax.quote(value)));
    }
    return value;
  }
}

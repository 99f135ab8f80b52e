package io.hv.http;

import io.hv.http.filters.AccessLog;
import io.hv.http.filters.Gzip;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Stands in front of all that a {@link Router} does. It runs on the request's loop as soon as the
 * head has arrived, so it can refuse a request before the body is sent. To read the body it goes
 * through {@link Request#collect}.
 *
 * @see Cors
 */
@FunctionalInterface
public interface Filter {
  /**
   * Answers, or passes the request on, changed or not. {@code next} never throws: what goes wrong
   * behind it comes back as a failed reply, for {@link Reply#recover}.
   */
  Reply filter(Request request, Handler next) throws Exception;

  /**
   * Compresses text, JSON, XML and the like for clients that accept gzip, from 1 KiB up. A stream
   * stays one, and each of its buffers leaves at once. It leaves alone ranges, {@linkplain
   * Body#endless endless} bodies such as events, what is encoded already, and what has {@code
   * Cache-Control: no-transform}. A compressed response's {@code ETag} is made weak.
   */
  static Filter gzip() {
    return new Gzip();
  }

  /**
   * Passes {@code sink} one line for each request that a server has received, on its loop, when the
   * response is ready to send. The line is in the Combined Log Format, followed by the seconds
   * until then. A stream's size is {@code -}. What the client wrote is escaped.
   */
  static Filter accessLog(Consumer<String> sink) {
    return new AccessLog(Objects.requireNonNull(sink, "sink"));
  }
}

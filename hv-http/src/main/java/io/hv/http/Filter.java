package io.hv.http;

/**
 * Stands in front of all that a {@link Router} does. It runs on the request's loop as soon as the
 * head has arrived, so it can refuse a request before the body is sent. To read the body it goes
 * through {@link Request#collect}.
 */
@FunctionalInterface
public interface Filter {
  /**
   * Answers, or passes the request on, changed or not. {@code next} never throws: what goes wrong
   * behind it comes back as a failed reply, for {@link Reply#recover}.
   */
  Reply filter(Request request, Handler next) throws Exception;
}

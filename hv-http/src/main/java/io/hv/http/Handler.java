package io.hv.http;

import io.hv.http.blocking.BlockingHandler;
import java.util.Objects;

/**
 * Answers requests. It is called on the request's loop, so it must not block; one handler serves
 * all the loops of a server at once.
 */
@FunctionalInterface
public interface Handler {
  /**
   * Returns the reply. Throwing an {@link HttpException} answers with its status. Anything else
   * that no {@link Router#onError} hook takes goes to the loop's error handler, and the client gets
   * a bare 500.
   */
  Reply handle(Request request) throws Exception;

  /** Does as {@link #blocking(int, Handler)}, for 1024 requests at once. */
  static Handler blocking(Handler handler) {
    return blocking(1024, handler);
  }

  /**
   * Runs {@code handler} on a virtual thread, where it may block: on JDBC, on a future, or on
   * {@link Body#inputStream}. It is never interrupted. Streams of bodies that it leaves open are
   * closed when it returns or, if it has made a {@link Body#output}, when that is written.
   *
   * @param maxRunning how many requests this handler takes at once, over all loops and counting
   *     those whose {@link Body#output} is being written; one more gets a 503
   */
  static Handler blocking(int maxRunning, Handler handler) {
    Require.atLeast(1, "maxRunning", maxRunning);
    return new BlockingHandler(maxRunning, Objects.requireNonNull(handler, "handler"));
  }
}

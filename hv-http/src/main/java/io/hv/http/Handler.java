package io.hv.http;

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
}

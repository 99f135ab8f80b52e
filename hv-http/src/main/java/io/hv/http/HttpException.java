package io.hv.http;

import io.hv.http.codec.Status;

/**
 * A refusal with a status of its own. Thrown by a handler or filter, or given as the failure of a
 * reply, it becomes a response with the message as its text, and is not reported as an error. So
 * the message must be fit for the client to read. It has no stack trace.
 */
public final class HttpException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The status to answer with. */
  private final int status;

  /** Takes a status from 400 to 599. */
  public HttpException(int status, String message) {
    super(message, null, false, false);
    this.status = Status.require(400, status);
  }

  /** Returns the status to answer with. */
  public int status() {
    return status;
  }

  /** Returns the plain text response that stands for this. */
  public Response toResponse() {
    return Response.text(getMessage() + "\n")
        .withStatus(status)
        .withHeader("X-Content-Type-Options", "nosniff");
  }
}

package io.hv.http.websocket;

/** Input that a socket cannot take, with the close code that says so. It has no stack trace. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final String reason;

  Violation(int code, String reason) {
    super(reason, null, false, false);
    this.code = code;
    this.reason = reason;
  }

  Closure closure() {
    return new Closure(code, reason);
  }
}

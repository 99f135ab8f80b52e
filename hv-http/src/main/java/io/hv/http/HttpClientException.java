package io.hv.http;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Objects;

/**
 * Says that a request got no complete response. The message names the method, the URL, the stage
 * and the cause. A response with an error status is a response, and no exception.
 */
public final class HttpClientException extends IOException {
  private static final long serialVersionUID = 1;

  /** How far the request had got. */
  public enum Stage {
    /** It had neither a connection nor room to open one. Nothing was sent. */
    QUEUE("waiting for a connection"),
    /** The name look-up, the connection or the TLS handshake. Nothing was sent. */
    CONNECT("connecting"),
    /** The request's body was on its way. */
    SEND("sending the request"),
    /** The request had been handed over, so the server may have acted on it. */
    HEAD("waiting for the response"),
    /** The response's head had arrived. */
    BODY("reading the body"),
    /** The response was a redirect that could not be followed. */
    REDIRECT("following a redirect");

    private final String activity;

    Stage(String activity) {
      this.activity = activity;
    }
  }

  /** How far the request had got. */
  private final Stage stage;

  /** Takes the request as its method and URL. */
  public HttpClientException(String request, Stage stage, Throwable cause) {
    super(
        "%s failed while %s: %s"
            .formatted(
                request, stage.activity, Objects.requireNonNullElse(cause.getMessage(), cause)),
        cause);
    this.stage = stage;
  }

  /** Returns how far the request had got. */
  public Stage stage() {
    return stage;
  }

  /** Returns whether one of the time limits ended it. */
  public boolean isTimeout() {
    return getCause() instanceof SocketTimeoutException;
  }
}

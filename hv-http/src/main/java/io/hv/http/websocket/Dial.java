package io.hv.http.websocket;

import io.hv.http.Headers;
import io.hv.http.HttpClientException;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.Request;
import io.hv.http.WebSocket;
import io.hv.http.client.Origin;
import io.hv.http.codec.Syntax;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a client needs for each of its handshakes.
 *
 * @param target the URL, in its http or https form
 * @param origin where that leads
 * @param headers the user's own
 * @param timeout how long the server may take to answer
 * @param options for the socket that results
 * @param listener for the same
 */
public record Dial(
    String target,
    Origin origin,
    Supplier<Headers> headers,
    Duration timeout,
    Settings options,
    WebSocket.Listener listener) {
  private static final Pattern SCHEME = Pattern.compile("(?i)^(ws|http)(?=s?://)");

  /** Returns the http or https form of a URL, encoded as {@link Request#of} does it. */
  public static String target(String url) {
    Matcher scheme = SCHEME.matcher(url);
    if (!scheme.find()) {
      throw new IllegalArgumentException(
          "the URL " + Syntax.quote(url) + " does not start with ws://host or wss://host");
    }
    return Request.get(scheme.replaceFirst("http")).target();
  }

  /** Names the URL and the stage in a failure. */
  public HttpClientException describe(Stage stage, Throwable cause) {
    String scheme = origin.secure() ? "wss://" : "ws://";
    return new HttpClientException(
        "GET " + scheme + origin.authority() + Origin.resource(target), stage, cause);
  }
}

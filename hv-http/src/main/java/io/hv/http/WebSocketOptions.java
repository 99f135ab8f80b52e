package io.hv.http;

import io.hv.http.codec.Syntax;
import io.hv.http.websocket.Origins;
import io.hv.http.websocket.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The settings of a WebSocket at either end. Immutable, so one can serve every socket. */
public final class WebSocketOptions {
  private static final WebSocketOptions DEFAULTS =
      new WebSocketOptions(1 << 20, Duration.ofSeconds(30), List.of(), _ -> false);

  final Settings settings;

  private WebSocketOptions(
      int maxMessageBytes,
      Duration heartbeat,
      List<String> subprotocols,
      Predicate<String> origins) {
    settings = new Settings(maxMessageBytes, heartbeat, subprotocols, origins);
  }

  /** Returns messages of up to 1 MiB, a ping every 30 s, no subprotocol and no other origin. */
  public static WebSocketOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Sets the largest message that is received; past it, the socket closes with {@link
   * WebSocket#TOO_BIG}. A frame must also fit in the connection's input limit, 64 MiB by default.
   */
  public WebSocketOptions withMaxMessageBytes(int limit) {
    Require.atLeast(1, "maxMessageBytes", limit);
    return new WebSocketOptions(
        limit, settings.heartbeat(), settings.subprotocols(), settings.origins());
  }

  /**
   * Sets how often the peer is pinged. One that sends nothing from one ping to the next is cut off,
   * unless reading was paused or the socket is unwritable. Zero switches both off.
   */
  public WebSocketOptions withHeartbeat(Duration interval) {
    Require.notNegative("heartbeat", interval);
    return new WebSocketOptions(
        settings.maxMessageBytes(), interval, settings.subprotocols(), settings.origins());
  }

  /**
   * Sets the subprotocols that this end speaks, best first. A client offers them all. A server
   * takes its first that is offered, and also accepts a client that offers none.
   */
  public WebSocketOptions withSubprotocols(String... names) {
    List<String> checked =
        Stream.of(names).map(name -> Syntax.requireToken("the subprotocol", name)).toList();
    return new WebSocketOptions(
        settings.maxMessageBytes(), settings.heartbeat(), checked, settings.origins());
  }

  /**
   * Lets a server accept pages of these origins besides its own.
   *
   * @param allowed each like {@code https://app.example.com} or {@code http://localhost:5173}
   * @throws IllegalArgumentException for one that is not
   */
  public WebSocketOptions withOrigins(String... allowed) {
    return withOrigins(Stream.of(allowed).map(Origins::require).toList()::contains);
  }

  /** The same for every origin that passes a test, which gets it in lower case. */
  public WebSocketOptions withOrigins(Predicate<String> allowed) {
    Objects.requireNonNull(allowed, "allowed");
    return new WebSocketOptions(
        settings.maxMessageBytes(), settings.heartbeat(), settings.subprotocols(), allowed);
  }
}

package io.hv.http;

import io.hv.http.codec.Syntax;
import io.hv.http.websocket.Origins;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The settings of a WebSocket at either end. Immutable, so one can serve every socket. */
public final class WebSocketOptions {
  private static final WebSocketOptions DEFAULTS =
      new WebSocketOptions(1 << 20, Duration.ofSeconds(30), List.of(), _ -> false);

  private final int maxMessageBytes;
  private final Duration heartbeat;
  private final List<String> subprotocols;
  private final Predicate<String> origins;

  private WebSocketOptions(
      int maxMessageBytes,
      Duration heartbeat,
      List<String> subprotocols,
      Predicate<String> origins) {
    this.maxMessageBytes = maxMessageBytes;
    this.heartbeat = heartbeat;
    this.subprotocols = subprotocols;
    this.origins = origins;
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
    if (limit <= 0) {
      throw new IllegalArgumentException("maxMessageBytes must be positive, but is " + limit);
    }
    return new WebSocketOptions(limit, heartbeat, subprotocols, origins);
  }

  /**
   * Sets how often the peer is pinged. One that sends nothing from one ping to the next is cut off,
   * unless reading was paused or the socket is unwritable. Zero switches both off.
   */
  public WebSocketOptions withHeartbeat(Duration interval) {
    if (interval.isNegative()) {
      throw new IllegalArgumentException("the heartbeat must not be negative, but is " + interval);
    }
    return new WebSocketOptions(maxMessageBytes, interval, subprotocols, origins);
  }

  /**
   * Sets the subprotocols that this end speaks, best first. A client offers them all. A server
   * takes its first that is offered, and also accepts a client that offers none.
   */
  public WebSocketOptions withSubprotocols(String... names) {
    List<String> checked =
        Stream.of(names).map(name -> Syntax.requireToken("the subprotocol", name)).toList();
    return new WebSocketOptions(maxMessageBytes, heartbeat, checked, origins);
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
    return new WebSocketOptions(maxMessageBytes, heartbeat, subprotocols, allowed);
  }

  /** Returns the size of the largest message that is received. */
  public int maxMessageBytes() {
    return maxMessageBytes;
  }

  /** Returns the time between pings, or zero for none. */
  public Duration heartbeat() {
    return heartbeat;
  }

  /** Returns the subprotocols, best first. */
  public List<String> subprotocols() {
    return subprotocols;
  }

  /** Returns whether a server accepts pages of this origin although it is not its own. */
  public boolean allowsOrigin(String origin) {
    return origins.test(Origins.normalize(origin));
  }
}

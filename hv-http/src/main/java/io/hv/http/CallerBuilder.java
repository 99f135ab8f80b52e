package io.hv.http;

import io.hv.http.client.Policy;
import io.hv.net.TcpClient;
import io.hv.net.Tls;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings for outgoing connections that a client and a reverse proxy have in common. Limits
 * and timeouts must be positive, except where it says so.
 *
 * @param <B> the builder's own type
 */
public abstract sealed class CallerBuilder<B extends CallerBuilder<B>>
    permits HttpClient.Builder, ReverseProxy.Builder {
  private @Nullable Tls tls;
  private Consumer<TcpClient.Builder> tcp = _ -> {};
  private Duration connectTimeout = Duration.ofSeconds(10);
  private Duration stallTimeout = Duration.ofSeconds(60);
  private Duration keepAliveTimeout = Duration.ofSeconds(30);
  private int maxConnections;
  private int maxWaiting = 10_000;
  private int maxHeadBytes = Policy.MAX_HEAD_BYTES;

  CallerBuilder(int maxConnections) {
    this.maxConnections = maxConnections;
  }

  abstract B self();

  /**
   * Sets whom https trusts, and any client certificate. {@link Tls#client()} by default.
   *
   * @throws IllegalArgumentException if {@code tls} is a server's
   */
  public B tls(Tls tls) {
    this.tls = Require.clientSide(tls);
    return self();
  }

  /** Limits the name look-up and the TCP connection. 10 seconds by default. */
  public B connectTimeout(Duration timeout) {
    connectTimeout = Require.positive("connectTimeout", timeout);
    return self();
  }

  /**
   * Sets how long a server may keep a transfer standing still, by not reading the request's body or
   * not sending more of a streamed one. For a proxy it also limits the wait for the response. A
   * streamed body that nobody begins to read is dropped after as long. 60 seconds by default.
   */
  public B stallTimeout(Duration timeout) {
    stallTimeout = Require.positive("stallTimeout", timeout);
    return self();
  }

  /** Sets how long a connection is kept between requests. 30 seconds by default. */
  public B keepAliveTimeout(Duration timeout) {
    keepAliveTimeout = Require.positive("keepAliveTimeout", timeout);
    return self();
  }

  /** Limits each loop's connections to one origin. By default 64, and 1,024 for a proxy. */
  public B maxConnections(int limit) {
    maxConnections = Require.atLeast(1, "maxConnections", limit);
    return self();
  }

  /**
   * Limits the requests that wait for those connections; any more fail at once. It may be zero, and
   * is 10,000 by default.
   */
  public B maxWaiting(int limit) {
    maxWaiting = Require.atLeast(0, "maxWaiting", limit);
    return self();
  }

  /** Sets the longest head of a response. 64 KiB by default. */
  public B maxHeadBytes(int limit) {
    maxHeadBytes = Require.atLeast(1, "maxHeadBytes", limit);
    return self();
  }

  /**
   * Changes settings of each TCP connection, such as socket options. It is called on the loop.
   * Leave the handler and the framing alone.
   */
  public B tcp(Consumer<TcpClient.Builder> settings) {
    tcp = tcp.andThen(settings);
    return self();
  }

  Policy policy() {
    return new Policy(
        tls,
        tcp,
        connectTimeout,
        stallTimeout,
        keepAliveTimeout,
        maxConnections,
        maxWaiting,
        maxHeadBytes);
  }
}

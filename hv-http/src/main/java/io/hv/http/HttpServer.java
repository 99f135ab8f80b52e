package io.hv.http;

import io.hv.http.server.Limits;
import io.hv.http.server.Site;
import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Serves HTTP/1.1 and 1.0. Safe on any thread. It does not own its loops: close it first and them
 * after.
 *
 * <p>A connection's requests are handled one at a time and answered in order. A request that breaks
 * RFC 9112 gets a 4xx or 5xx that names the cause, and its connection is closed.
 */
public final class HttpServer implements AutoCloseable {
  final Site site;
  private final TcpServer tcp;

  private HttpServer(Site site, TcpServer tcp) {
    this.site = site;
    this.tcp = tcp;
  }

  /** Begins a server whose connections all run on one loop. */
  public static Builder on(EventLoop loop) {
    return on(EventLoopGroup.of(List.of(loop)));
  }

  /** Begins a server whose connections are spread over a group. */
  public static Builder on(EventLoopGroup loops) {
    return new Builder(loops);
  }

  /** Returns the address that it is bound to. */
  public SocketAddress address() {
    return tcp.address();
  }

  /** Returns its port, as {@link TcpServer#port} does. */
  public int port() {
    return tcp.port();
  }

  /** Returns how many connections are open, upgraded ones included. */
  public int connectionCount() {
    return tcp.connectionCount();
  }

  /**
   * Stops listening and closes the connections that have no request in progress. The others finish
   * theirs, with {@code Connection: close}, and {@linkplain Body#endless endless} bodies are ended.
   * Whatever is still open after {@code grace} is cut.
   *
   * @return a future that completes when the last connection has closed
   */
  public CompletableFuture<Void> shutdown(Duration grace) {
    return tcp.shutdown(grace);
  }

  /** Shuts down with no grace, and waits for that unless the caller is on a loop. */
  @Override
  public void close() {
    tcp.close();
  }

  /** Returns the address as {@link TcpServer} writes it, such as {@code HttpServer[0.0.0.0:80]}. */
  @Override
  public String toString() {
    return tcp.toString().replaceFirst("TcpServer", "HttpServer");
  }

  /** The settings of a server. Limits and timeouts must be positive. */
  public static final class Builder {
    private final List<EventLoop> loops;
    private final TcpServer.Builder tcp;
    private Router routes = new Router();
    private int maxRequestLineBytes = 8 * 1024;
    private int maxHeadBytes = 32 * 1024;
    private int maxBodyBytes = Request.DEFAULT_MAX_BODY_BYTES;
    private long headNanos = TimeUnit.SECONDS.toNanos(30);
    private long keepAliveNanos = TimeUnit.SECONDS.toNanos(75);
    private long bodyNanos = TimeUnit.SECONDS.toNanos(60);
    private long replyNanos = TimeUnit.MINUTES.toNanos(5);

    private Builder(EventLoopGroup group) {
      loops = group.loops();
      tcp = TcpServer.on(group);
    }

    /** Sets what answers requests. It cannot change once the server listens. */
    public Builder routes(Router router) {
      routes = Objects.requireNonNull(router, "router");
      return this;
    }

    /**
     * Serves HTTPS, and offers {@code http/1.1} and {@code http/1.0} through ALPN.
     *
     * @throws IllegalArgumentException if {@code tls} is a client's
     */
    public Builder tls(Tls tls) {
      tcp.tls(tls.alpn("http/1.1", "http/1.0"));
      return this;
    }

    /** Sets the longest request line; past it, 414. 8 KiB by default. */
    public Builder maxRequestLineBytes(int limit) {
      maxRequestLineBytes = Require.atLeast(1, "maxRequestLineBytes", limit);
      return this;
    }

    /** Sets the longest head, request line included; past it, 431. 32 KiB by default. */
    public Builder maxHeadBytes(int limit) {
      maxHeadBytes = Require.atLeast(1, "maxHeadBytes", limit);
      return this;
    }

    /** Sets the largest body that is collected into memory; past it, 413. 10 MiB by default. */
    public Builder maxBodyBytes(int limit) {
      maxBodyBytes = Require.atLeast(1, "maxBodyBytes", limit);
      return this;
    }

    /**
     * Sets how long a head may take from its first byte; past it, 408. A new connection that stays
     * silent for as long is closed. 30 seconds by default.
     */
    public Builder headTimeout(Duration timeout) {
      headNanos = Require.positive("headTimeout", timeout).toNanos();
      return this;
    }

    /** Sets how long a connection stays open between requests. 75 seconds by default. */
    public Builder keepAliveTimeout(Duration timeout) {
      keepAliveNanos = Require.positive("keepAliveTimeout", timeout).toNanos();
      return this;
    }

    /** Sets how long a body that is being read may stand still; past it, 408. 60 s by default. */
    public Builder bodyTimeout(Duration timeout) {
      bodyNanos = Require.positive("bodyTimeout", timeout).toNanos();
      return this;
    }

    /**
     * Sets how long a handler may go without either replying or reading the body; past it, 503. It
     * does not apply to a response that has begun. 5 minutes by default.
     */
    public Builder replyTimeout(Duration timeout) {
      replyNanos = Require.positive("replyTimeout", timeout).toNanos();
      return this;
    }

    /**
     * Changes settings of the TCP server underneath, such as its write timeout and its limit on
     * connections. Leave its handler and its framing alone.
     */
    public Builder tcp(Consumer<TcpServer.Builder> settings) {
      settings.accept(tcp);
      return this;
    }

    /**
     * Binds on this thread and starts to accept.
     *
     * @param port 0 lets the system choose
     * @throws UncheckedIOException if it cannot, with the address and the reason
     * @throws IllegalArgumentException if routes conflict
     */
    public HttpServer listen(String host, int port) {
      Site site = site();
      return new HttpServer(site, tcp.handlerPerConnection(site).listen(host, port));
    }

    /** The same for any address that {@link TcpServer.Builder#listen(SocketAddress)} takes. */
    public HttpServer listen(SocketAddress address) {
      Site site = site();
      return new HttpServer(site, tcp.handlerPerConnection(site).listen(address));
    }

    private Site site() {
      Limits limits =
          new Limits(
              maxRequestLineBytes,
              maxHeadBytes,
              maxBodyBytes,
              headNanos,
              keepAliveNanos,
              bodyNanos,
              replyNanos);
      return new Site(loops, routes.compiled(), Request::received, limits);
    }
  }
}

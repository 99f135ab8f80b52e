package io.hv.http;

import io.hv.http.HttpClientException.Stage;
import io.hv.http.body.Loops;
import io.hv.http.client.Origin;
import io.hv.http.websocket.ClientHandshake;
import io.hv.http.websocket.Dial;
import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.net.Backoff;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.Tls;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps one WebSocket to a server, and opens a new one when it is lost if it was given a {@link
 * Backoff}. Safe on any thread. It does not own its loop.
 */
public final class WebSocketClient implements AutoCloseable {
  private final TcpClient tcp;
  private volatile @Nullable WebSocket socket;

  private WebSocketClient(
      TcpClient.Builder dialer, Dial dial, Consumer<? super HttpClientException> onFailure) {
    tcp =
        dialer
            .handlerPerConnection(() -> new ClientHandshake(dial, this::keep, onFailure::accept))
            .onConnectFailure(cause -> onFailure.accept(dial.describe(Stage.CONNECT, cause)))
            .connect(dial.origin().host(), dial.origin().port());
  }

  /** Begins a client on a loop. */
  public static Builder on(EventLoop loop) {
    Objects.requireNonNull(loop, "loop");
    return new Builder(() -> loop);
  }

  /** Begins clients that each take the next loop of a group. */
  public static Builder on(EventLoopGroup loops) {
    return new Builder(loops::next);
  }

  private boolean keep(WebSocket opened) {
    socket = opened;
    return true;
  }

  /** Returns the socket, from after its {@code onOpen} until it begins to close. */
  public Optional<WebSocket> socket() {
    return Optional.ofNullable(socket).filter(WebSocket::isOpen);
  }

  /**
   * Stops connecting, closes the socket with {@link WebSocket#GOING_AWAY}, and cuts the connection
   * if it is still there after {@code grace}.
   *
   * @return a future that completes once no more callbacks will come
   */
  public CompletableFuture<Void> shutdown(Duration grace) {
    return tcp.shutdown(grace);
  }

  /** Shuts down with no grace, and waits for that unless the caller is on a loop. */
  @Override
  public void close() {
    tcp.close();
  }

  /** The settings of a client. A listener is required. */
  public static final class Builder {
    private final Supplier<EventLoop> loops;
    private WebSocket.@Nullable Listener listener;
    private WebSocketOptions options = WebSocketOptions.defaults();
    private Supplier<Headers> headers = Headers::of;
    private Duration connectTimeout = Duration.ofSeconds(10);
    private @Nullable Tls tls;
    private Consumer<TcpClient.Builder> tcp = _ -> {};
    private Consumer<? super HttpClientException> onFailure =
        failure -> LoggerFactory.getLogger(WebSocketClient.class).warn("{}", failure.getMessage());

    private Builder(Supplier<EventLoop> loops) {
      this.loops = loops;
    }

    /** Sets what hears of each socket. Its {@code onOpen} is the place to subscribe again. */
    public Builder listener(WebSocket.Listener listener) {
      this.listener = Objects.requireNonNull(listener, "listener");
      return this;
    }

    /** Sets the heartbeat, the message limit and the subprotocols to offer. */
    public Builder options(WebSocketOptions options) {
      this.options = Objects.requireNonNull(options, "options");
      return this;
    }

    /** Sets what gives headers, on the loop, for each handshake, so that a token can be fresh. */
    public Builder headers(Supplier<Headers> headers) {
      this.headers = Objects.requireNonNull(headers, "headers");
      return this;
    }

    /**
     * Sets whom wss trusts, and any client certificate. {@link Tls#client()} by default.
     *
     * @throws IllegalArgumentException if {@code tls} is a server's
     */
    public Builder tls(Tls tls) {
      this.tls = Require.clientSide(tls);
      return this;
    }

    /** Limits connecting, and then again the wait for the 101. 10 seconds by default. */
    public Builder connectTimeout(Duration timeout) {
      connectTimeout = Require.positive("connectTimeout", timeout);
      return this;
    }

    /** Connects again after every failure and every close, until the client itself is closed. */
    public Builder reconnect(Backoff backoff) {
      Objects.requireNonNull(backoff, "backoff");
      return tcp(dialer -> dialer.reconnect(backoff));
    }

    /** Sets what hears, on the loop, of each attempt that fails. The default logs it. */
    public Builder onConnectFailure(Consumer<? super HttpClientException> listener) {
      onFailure = Objects.requireNonNull(listener, "listener");
      return this;
    }

    /** Changes settings of the TCP connection. Leave the handler and the framing alone. */
    public Builder tcp(Consumer<TcpClient.Builder> settings) {
      tcp = tcp.andThen(settings);
      return this;
    }

    /**
     * Starts to connect, and returns without waiting. Redirects are not followed.
     *
     * @throws IllegalArgumentException unless it is a ws, wss, http or https URL with a valid host
     * @throws IllegalStateException if there is no listener
     */
    public WebSocketClient connect(String url) {
      Dial dial = dial(url);
      return new WebSocketClient(dialer(loops.get(), dial.origin()), dial, onFailure);
    }

    /**
     * Makes one attempt, whose outcome goes to the future alone. That completes between {@code
     * onOpen} and the first message, or fails with an {@link HttpClientException}. Cancelling it
     * gives the attempt up. Throws as {@link #connect} does.
     */
    public CompletableFuture<WebSocket> connectOnce(String url) {
      Dial dial = dial(url);
      EventLoop loop = loops.get();
      CompletableFuture<WebSocket> result = loop.newFuture();
      CompletableFuture<TcpConnection> attempt =
          dialer(loop, dial.origin())
              .handler(new ClientHandshake(dial, result::complete, result::completeExceptionally))
              .connectOnce(dial.origin().host(), dial.origin().port());
      attempt.whenComplete(
          (_, failure) -> {
            if (failure != null) {
              result.completeExceptionally(dial.describe(Stage.CONNECT, Loops.unwrap(failure)));
            }
          });
      result.whenComplete(
          (_, failure) -> {
            if (failure != null && !attempt.cancel(false)) {
              attempt.thenAccept(TcpConnection::close);
            }
          });
      return result;
    }

    private Dial dial(String url) {
      if (listener == null) {
        throw new IllegalStateException("a WebSocket client needs a listener: call listener(...)");
      }
      String target = Dial.target(url);
      return new Dial(
          target, Origin.of(target), headers, connectTimeout, options.settings, listener);
    }

    private TcpClient.Builder dialer(EventLoop loop, Origin origin) {
      TcpClient.Builder dialer = TcpClient.on(loop).connectTimeout(connectTimeout);
      if (origin.secure()) {
        dialer.tls(Objects.requireNonNullElseGet(tls, Tls::client));
      }
      tcp.accept(dialer);
      return dialer;
    }
  }
}

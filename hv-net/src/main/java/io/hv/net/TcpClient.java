package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.loop.driver.Socket;
import io.hv.timer.Timer;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps one connection to a server, and makes a new one when it is lost if it was given a {@link
 * Backoff}. Safe on any thread. It does not own its loop.
 */
public final class TcpClient implements AutoCloseable {
  /** A connection that lasts this long shows that the server is well, and resets the back-off. */
  private static final long STABLE_NANOS = Duration.ofSeconds(10).toNanos();

  private final EventLoop loop;
  private final SocketAddress target;
  private final Settings settings;
  private final long connectNanos;
  private final @Nullable Backoff backoff;
  private final Consumer<Throwable> onFailure;
  private final Consumer<TcpConnection> onConnected;
  private final Roster roster;
  private final LoopSockets.Member stopper = this::stop;

  private volatile @Nullable Connection connection;
  private volatile boolean stopping;
  private @Nullable Connector connector;
  private @Nullable Timer retry;
  private int waits;
  private long connectedNanos;

  private TcpClient(
      EventLoop loop,
      SocketAddress target,
      Settings settings,
      long connectNanos,
      @Nullable Backoff backoff,
      Consumer<TcpConnection> onConnected,
      Consumer<Throwable> onFailure) {
    this.loop = loop;
    this.target = target;
    this.settings = settings;
    this.connectNanos = connectNanos;
    this.backoff = backoff;
    this.onConnected = onConnected;
    this.onFailure = onFailure;
    roster = new Roster(List.of(loop), settings, null, _ -> lost());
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

  private void start() {
    LoopSockets.of(loop).members.add(stopper);
    attempt();
  }

  private void attempt() {
    if (!stopping) {
      connector = new Connector(loop, target, settings, connectNanos, this::open, this::failed);
      connector.start();
    }
  }

  private void open(Socket socket) {
    connector = null;
    if (stopping) {
      socket.close();
      return;
    }
    Connection opened;
    try {
      opened = roster.admitHere(loop, socket);
    } catch (Throwable noHandler) {
      failed(noHandler);
      return;
    }
    connection = opened;
    connectedNanos = loop.nanoTime();
    opened.open();
    onConnected.accept(opened);
  }

  private void failed(Throwable cause) {
    connector = null;
    try {
      if (!stopping) {
        onFailure.accept(cause);
      }
    } catch (Throwable error) {
      loop.core().report(error);
    }
    retryOrStop();
  }

  private void lost() {
    connection = null;
    if (loop.nanoTime() - connectedNanos >= STABLE_NANOS) {
      waits = 0;
    }
    retryOrStop();
  }

  private void retryOrStop() {
    if (backoff == null || stopping) {
      stop();
    } else {
      retry = loop.runAfter(backoff.delay(waits, loop.random()), this::attempt);
      waits = Math.min(waits + 1, Long.SIZE);
    }
  }

  private void stop() {
    stopping = true;
    LoopSockets.of(loop).members.remove(stopper);
    if (connector != null) {
      connector.cancel();
    }
    if (retry != null) {
      retry.cancel();
    }
    roster.stop();
  }

  /** Returns the connection, while there is one. Each reconnection is a new one. */
  public Optional<TcpConnection> connection() {
    return Optional.<TcpConnection>ofNullable(connection).filter(TcpConnection::isOpen);
  }

  /**
   * Stops connecting, calls the handler's {@link ConnectionHandler#onShutdown}, and cuts the
   * connection if it is still open after {@code grace}.
   *
   * @return a future that completes once no more callbacks will come
   */
  public CompletableFuture<Void> shutdown(Duration grace) {
    Objects.requireNonNull(grace, "grace");
    stopping = true;
    loop.core().offer(() -> leave(grace));
    return roster.emptied();
  }

  private void leave(Duration grace) {
    stop();
    Connection present = connection;
    if (present != null) {
      Roster.dismiss(present, grace, "the client shut down");
    }
  }

  /** Shuts down with no grace, and waits for that unless the caller is on a loop. */
  @Override
  public void close() {
    loop.core().awaitShutdown(shutdown(Duration.ZERO));
  }

  @Override
  public String toString() {
    return "TcpClient[" + Text.of(target) + "]";
  }

  /** The settings of a client. */
  public static final class Builder extends ConnectionBuilder<Builder> {
    private final Supplier<EventLoop> loops;
    private long connectNanos = Duration.ofSeconds(10).toNanos();
    private @Nullable Backoff backoff;
    private Consumer<Throwable> onFailure =
        cause -> LoggerFactory.getLogger(TcpClient.class).warn("{}", Text.of(cause));

    private Builder(Supplier<EventLoop> loops) {
      super(false);
      this.loops = loops;
    }

    @Override
    Builder self() {
      return this;
    }

    /** Limits one attempt, with its name look-up and all addresses. 10 s by default. */
    public Builder connectTimeout(Duration timeout) {
      connectNanos = Checks.nanos("connectTimeout", timeout);
      return this;
    }

    /** Connects again after every failure and every close, until the client itself is closed. */
    public Builder reconnect(Backoff backoff) {
      this.backoff = Objects.requireNonNull(backoff, "backoff");
      return this;
    }

    /** Sets what hears, on the loop, of each attempt that fails. The default logs it. */
    public Builder onConnectFailure(Consumer<Throwable> listener) {
      onFailure = Objects.requireNonNull(listener, "listener");
      return this;
    }

    /** Starts to connect to a name or an IP address, and returns without waiting. */
    public TcpClient connect(String host, int port) {
      return connect(Addresses.of(host, port));
    }

    /** The same for any address, a {@link java.net.UnixDomainSocketAddress} included. */
    public TcpClient connect(SocketAddress address) {
      EventLoop loop = loops.get();
      TcpClient client =
          new TcpClient(loop, address, settings(null), connectNanos, backoff, _ -> {}, onFailure);
      loop.execute(client::start);
      return client;
    }

    /**
     * Makes one attempt, whose outcome goes to the future alone. That completes between {@code
     * onOpen} and the first {@code onMessage}, and cancelling it gives the attempt up. With no
     * handler, input lies unread, for instance until {@link TcpConnection#relayWith}.
     */
    public CompletableFuture<TcpConnection> connectOnce(String host, int port) {
      return connectOnce(Addresses.of(host, port));
    }

    /** The same for any address. */
    public CompletableFuture<TcpConnection> connectOnce(SocketAddress address) {
      EventLoop loop = loops.get();
      CompletableFuture<TcpConnection> result = loop.newFuture();
      Consumer<TcpConnection> hand =
          connection -> {
            if (!result.complete(connection)) {
              connection.close();
            }
          };
      TcpClient client =
          new TcpClient(
              loop,
              address,
              settings((_, _) -> {}),
              connectNanos,
              null,
              hand,
              result::completeExceptionally);
      result.whenComplete(
          (_, failure) -> {
            if (failure != null) {
              loop.core().offer(client::stop);
            }
          });
      loop.core().offer(client::start);
      return result;
    }
  }
}

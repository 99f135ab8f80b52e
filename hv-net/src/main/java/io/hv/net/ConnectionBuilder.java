package io.hv.net;

import java.net.SocketOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a server's and a client's connections have in common. A timeout of zero is
 * switched off. A builder is for one thread, and can be used more than once.
 *
 * @param <B> the builder's own type
 */
public abstract sealed class ConnectionBuilder<B extends ConnectionBuilder<B>>
    permits TcpServer.Builder, TcpClient.Builder {
  private final Map<SocketOption<?>, Object> options = new HashMap<>();
  private @Nullable Supplier<? extends ConnectionHandler> handlers;
  private @Nullable Framing framing;
  private @Nullable Tls tls;
  private int highWaterMark = 1 << 20;
  private int outputLimit = 64 << 20;
  private int inputLimit = 64 << 20;
  private boolean pauseWhenUnwritable;
  private long idleNanos;
  private long readNanos;
  private long writeNanos = Duration.ofSeconds(60).toNanos();
  private long heartbeatNanos;
  private Consumer<TcpConnection> heartbeat = _ -> {};

  ConnectionBuilder(boolean pauseWhenUnwritable) {
    this.pauseWhenUnwritable = pauseWhenUnwritable;
  }

  abstract B self();

  /** Sets one handler for all connections, which a group calls from several threads. */
  public B handler(ConnectionHandler handler) {
    Objects.requireNonNull(handler, "handler");
    return handlerPerConnection(() -> handler);
  }

  /** Gives each connection a handler of its own, made on that connection's loop. */
  public B handlerPerConnection(Supplier<? extends ConnectionHandler> factory) {
    handlers = Objects.requireNonNull(factory, "factory");
    return self();
  }

  /** Makes {@code onMessage} bring whole frames, and {@code sendFrame} send them. */
  public B framing(Framing framing) {
    this.framing = Objects.requireNonNull(framing, "framing");
    return self();
  }

  /**
   * Runs each connection over TLS. The handler hears of it only once the handshake has succeeded.
   *
   * @throws IllegalArgumentException if a server is given a client's {@code Tls}, or the reverse
   */
  public B tls(Tls tls) {
    boolean client = this instanceof TcpClient.Builder;
    tls.requireSide(client, client ? "a client" : "a server");
    this.tls = tls;
    return self();
  }

  /**
   * Closes a connection on which nothing moved either way for this long. Time in which reading is
   * paused or output is queued does not count. Off by default.
   */
  public B idleTimeout(Duration timeout) {
    idleNanos = Checks.nanos("idleTimeout", timeout);
    return self();
  }

  /** Closes a connection that was reading and got nothing for this long. Off by default. */
  public B readTimeout(Duration timeout) {
    readNanos = Checks.nanos("readTimeout", timeout);
    return self();
  }

  /** Resets a connection whose queued output made no progress for this long. 60 s by default. */
  public B writeTimeout(Duration timeout) {
    writeNanos = Checks.nanos("writeTimeout", timeout);
    return self();
  }

  /** Calls {@code beat}, on the loop, whenever a connection has sent nothing for this long. */
  public B heartbeat(Duration interval, Consumer<TcpConnection> beat) {
    heartbeatNanos = Checks.nanos("the heartbeat interval", interval);
    heartbeat = Objects.requireNonNull(beat, "beat");
    return self();
  }

  /**
   * Sets the queued output above which a connection is unwritable, until half has gone. 1 MiB by
   * default.
   */
  public B highWaterMark(int bytes) {
    highWaterMark = Checks.size("highWaterMark", bytes);
    return self();
  }

  /** Resets a connection when a send finds this much already queued. 64 MiB by default. */
  public B outputLimit(int bytes) {
    outputLimit = Checks.size("outputLimit", bytes);
    return self();
  }

  /** Closes a connection whose handler leaves more than this unread. 64 MiB by default. */
  public B inputLimit(int bytes) {
    inputLimit = Checks.size("inputLimit", bytes);
    return self();
  }

  /**
   * Sets whether an unwritable connection stops reading too, which keeps a peer that never reads
   * from filling memory. On for servers; switch it off for peers that write a long pipeline before
   * they read. Off for clients, since two ends that both wait would wait for ever.
   */
  public B pauseWhenUnwritable(boolean pause) {
    pauseWhenUnwritable = pause;
    return self();
  }

  /** Sets a socket option. TCP_NODELAY and SO_KEEPALIVE are on by default. */
  public <T> B option(SocketOption<T> option, T value) {
    options.put(option, option.type().cast(Objects.requireNonNull(value, "value")));
    return self();
  }

  /** Takes a snapshot, with {@code fallback} as the handler if none was set. */
  Settings settings(@Nullable ConnectionHandler fallback) {
    Supplier<? extends ConnectionHandler> chosen = handlers;
    if (chosen == null) {
      if (fallback == null) {
        throw new IllegalStateException("no handler: call handler or handlerPerConnection first");
      }
      chosen = () -> fallback;
    }
    return new Settings(
        chosen,
        framing,
        tls,
        Map.copyOf(options),
        Math.min(highWaterMark, outputLimit - 1),
        outputLimit,
        inputLimit,
        pauseWhenUnwritable,
        idleNanos,
        readNanos,
        writeNanos,
        heartbeatNanos,
        heartbeat);
  }
}

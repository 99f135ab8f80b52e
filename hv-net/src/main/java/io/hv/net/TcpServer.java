package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.loop.driver.Listener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * Accepts connections and deals them round its loops. Safe on any thread. It does not own the
 * loops: close it first and them after.
 */
public final class TcpServer implements AutoCloseable {
  private final EventLoop loop;
  private final SocketAddress address;
  private final Roster roster;
  private final Acceptor acceptor;
  private final LoopSockets.Member stopper = this::stopAccepting;

  private TcpServer(Builder builder, Listener listener, Settings settings) {
    List<EventLoop> loops = builder.loops;
    int limit = builder.maxConnections;
    loop = loops.getFirst();
    address = listener.localAddress();
    roster = new Roster(loops, settings, new MemoryBudget(builder.memoryBudget, loops), _ -> {});
    acceptor = new Acceptor(listener, loops, () -> roster.count() < limit, roster::admit);
  }

  /** Begins a server whose connections all run on one loop. */
  public static Builder on(EventLoop loop) {
    return new Builder(List.of(loop));
  }

  /** Begins a server whose connections are spread over a group. */
  public static Builder on(EventLoopGroup loops) {
    return new Builder(loops.loops());
  }

  private void start() {
    LoopSockets.of(loop).members.add(stopper);
    acceptor.start();
  }

  private void stopAccepting() {
    acceptor.close();
    roster.stop();
  }

  /** Returns the address that it is bound to. */
  public SocketAddress address() {
    return address;
  }

  /**
   * Returns its port, which the system chose if it was asked for 0.
   *
   * @throws IllegalStateException for a Unix domain socket
   */
  public int port() {
    if (address instanceof InetSocketAddress inet) {
      return inet.getPort();
    }
    throw new IllegalStateException(address + " is a Unix domain socket, and has no port");
  }

  /** Returns how many connections it has accepted that have not yet closed. */
  public int connectionCount() {
    return roster.count();
  }

  /**
   * Stops listening, calls each handler's {@link ConnectionHandler#onShutdown}, and cuts whatever
   * is still open after {@code grace}.
   *
   * @return a future that completes after the last {@code onClose}
   */
  public CompletableFuture<Void> shutdown(Duration grace) {
    Objects.requireNonNull(grace, "grace");
    Runnable stop =
        () -> {
          LoopSockets.of(loop).members.remove(stopper);
          stopAccepting();
          roster.dismissAll(grace, "the server shut down");
        };
    if (!loop.core().tryInLoop(stop)) {
      roster.dismissAll(grace, "the server shut down");
    }
    return roster.emptied();
  }

  /** Shuts down with no grace, and waits for that unless the caller is on a loop. */
  @Override
  public void close() {
    loop.core().awaitShutdown(shutdown(Duration.ZERO));
  }

  @Override
  public String toString() {
    return "TcpServer[" + Text.of(address) + "]";
  }

  /** The settings of a server. */
  public static final class Builder extends ConnectionBuilder<Builder> {
    private final List<EventLoop> loops;
    private int maxConnections = 100_000;
    private long memoryBudget = Runtime.getRuntime().maxMemory() / 4;

    private Builder(List<EventLoop> loops) {
      super(true);
      this.loops = loops;
    }

    @Override
    Builder self() {
      return this;
    }

    /** Sets how many can be open at once; more wait in the system's backlog. 100,000 by default. */
    public Builder maxConnections(int limit) {
      Checks.positive("maxConnections", limit);
      maxConnections = limit;
      return this;
    }

    /**
     * Sets how many bytes of heap all connections together may hold, as unread input, as queued
     * output and in their {@linkplain ConnectionHandler#heldBytes handlers}. Past it, those that
     * have held the most for the longest are closed. A quarter of the largest heap by default.
     */
    public Builder memoryBudget(long bytes) {
      Checks.positive("memoryBudget", bytes);
      memoryBudget = bytes;
      return this;
    }

    /**
     * Binds on this thread and starts to accept.
     *
     * @param host a name, or an IPv4 or IPv6 address; {@code 0.0.0.0} or {@code ::} for all
     * @param port 0 lets the system choose
     * @throws UncheckedIOException if it cannot, with the address and the reason
     */
    public TcpServer listen(String host, int port) {
      return listen(Addresses.of(host, port));
    }

    /** The same for any address, a {@link java.net.UnixDomainSocketAddress} included. */
    public TcpServer listen(SocketAddress address) {
      Settings settings = settings(null);
      EventLoop loop = loops.getFirst();
      Listener listener;
      try {
        SocketAddress resolved = Addresses.resolve(loop, address).getFirst();
        listener = loop.core().driver().listen(resolved, settings.optionsFor(resolved));
      } catch (IOException e) {
        throw new UncheckedIOException(
            "cannot listen on " + Text.of(address) + ": " + Text.of(e), e);
      }
      TcpServer server = new TcpServer(this, listener, settings);
      try {
        loop.runInLoop(server::start);
      } catch (RuntimeException e) {
        listener.close();
        throw e;
      }
      try {
        server.acceptor.prepareToLog();
      } catch (RuntimeException | Error brokenBackEnd) {
        server.close();
        throw brokenBackEnd;
      }
      return server;
    }
  }
}

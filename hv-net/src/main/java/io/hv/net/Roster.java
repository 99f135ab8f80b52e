package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens and counts the connections of one server or client, and sees them out. Any thread. */
final class Roster implements Connection.Owner {
  private final List<EventLoop> loops;
  private final Settings settings;
  private final @Nullable MemoryBudget budget;
  private final Connection.Owner observer;
  private final AtomicInteger count = new AtomicInteger();
  private final CompletableFuture<Void> emptied;
  private volatile boolean stopped;

  Roster(
      List<EventLoop> loops,
      Settings settings,
      @Nullable MemoryBudget budget,
      Connection.Owner observer) {
    this.budget = budget;
    this.loops = loops;
    this.settings = settings;
    this.observer = observer;
    emptied = loops.getFirst().core().newShutdownFuture();
  }

  int count() {
    return count.get();
  }

  /** Returns a future that completes once it has been stopped and the last connection has gone. */
  CompletableFuture<Void> emptied() {
    return emptied.copy();
  }

  /** Counts a socket at once, and opens it on its loop. */
  void admit(EventLoop loop, Socket socket) {
    count.incrementAndGet();
    if (!loop.core().tryInLoop(() -> secure(loop, socket))) {
      socket.close();
      countOut();
    }
  }

  private void secure(EventLoop loop, Socket socket) {
    Tls tls = settings.tls();
    if (tls == null) {
      openOrReport(loop, socket);
      return;
    }
    SocketAddress peer = socket.remoteAddress();
    Consumer<IOException> refused =
        cause -> {
          // Anybody can cause this as often as they like, so it is no warning.
          LoggerFactory.getLogger(TcpServer.class).debug("{}: {}", Text.of(peer), Text.of(cause));
          countOut();
        };
    Wire wire = new Wire(LoopSockets.of(loop), socket);
    Handshake handshake =
        new Handshake(this, wire, tls, peer, secured -> openOrReport(loop, secured), refused);
    handshake.account = budget == null ? null : budget.open(loop, handshake);
    handshake.start();
  }

  private void openOrReport(EventLoop loop, Socket socket) {
    try {
      create(loop, socket).open();
    } catch (Throwable error) {
      loop.core().report(error);
    }
  }

  /** Counts a socket and makes its connection, for the caller to open. On the loop. */
  Connection admitHere(EventLoop loop, Socket socket) {
    count.incrementAndGet();
    return create(loop, socket);
  }

  private Connection create(EventLoop loop, Socket socket) {
    try {
      Connection connection = new Connection(LoopSockets.of(loop), socket, settings, this);
      connection.account = budget == null ? null : budget.open(loop, connection);
      return connection;
    } catch (Throwable noHandler) {
      socket.reset();
      countOut();
      throw noHandler;
    }
  }

  @Override
  public void onClosed(Connection connection) {
    observer.onClosed(connection);
    countOut();
  }

  private void countOut() {
    if (count.decrementAndGet() == 0 && stopped) {
      emptied.complete(null);
    }
  }

  /** Says that no more sockets will be admitted. */
  void stop() {
    stopped = true;
    if (count.get() == 0) {
      emptied.complete(null);
    }
  }

  /** Cuts every handshake, and dismisses every connection. It searches all sockets of its loops. */
  void dismissAll(Duration grace, String why) {
    for (EventLoop loop : loops) {
      loop.core().offer(() -> dismissOn(LoopSockets.of(loop), grace, why));
    }
  }

  private void dismissOn(LoopSockets home, Duration grace, String why) {
    List<Connection> own = new ArrayList<>();
    for (LoopSockets.Member member : List.copyOf(home.members)) {
      if (member instanceof Handshake handshake && handshake.belongsTo(this)) {
        handshake.cut(why);
      } else if (member instanceof Connection connection && connection.belongsTo(this)) {
        own.add(connection);
      }
    }
    own.forEach(connection -> dismiss(connection, grace, why));
  }

  /** Asks a connection to finish, and cuts it if it is left when the grace is over. On its loop. */
  static void dismiss(Connection connection, Duration grace, String why) {
    connection.shutDown();
    connection.runAfter(grace, () -> connection.cut(why));
  }
}

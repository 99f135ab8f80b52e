package io.hv.http.server;

import io.hv.http.Exchange;
import io.hv.http.body.Loops;
import io.hv.http.codec.Head;
import io.hv.loop.EventLoop;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The side of a {@link ServerExchange} that a request shows to any thread. It is that class's base,
 * and not its part, so that the two cost a request one object.
 */
public abstract non-sealed class ExchangeView implements Exchange {
  final ServerConnection connection;
  final Head head;
  volatile @Nullable Notices notices;

  ExchangeView(ServerConnection connection, Head head) {
    this.connection = connection;
    this.head = head;
  }

  /** Brings the notices up to date, on the loop. */
  abstract void announce();

  private synchronized Notices notices() {
    Notices asked = notices;
    if (asked == null) {
      asked = new Notices(loop());
      notices = asked;
      Loops.queue(loop(), this::announce);
    }
    return asked;
  }

  @Override
  public CompletableFuture<Void> peerClosed() {
    return notices().peerClosed();
  }

  @Override
  public CompletableFuture<Void> serverStopping() {
    return notices().serverStopping();
  }

  @Override
  public EventLoop loop() {
    return connection.worker.loop;
  }

  @Override
  public SocketAddress remoteAddress() {
    return connection.tcp.remoteAddress();
  }

  @Override
  public SocketAddress localAddress() {
    return connection.tcp.localAddress();
  }

  @Override
  public boolean isSecure() {
    return connection.tcp.isSecure();
  }

  @Override
  public String protocol() {
    return head.isHttp10() ? "HTTP/1.0" : "HTTP/1.1";
  }

  /** Returns the limit on a body that is collected into memory. */
  public int maxBodyBytes() {
    return connection.worker.limits.maxBodyBytes();
  }
}

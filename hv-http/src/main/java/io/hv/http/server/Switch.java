package io.hv.http.server;

import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import org.jspecify.annotations.Nullable;

/** Passes a connection's events to HTTP and, after a 101, to the protocol that replaced it. */
final class Switch implements ConnectionHandler {
  private static final ConnectionHandler NOT_OPEN = (_, _) -> {};

  private final Worker worker;
  private ConnectionHandler protocol = NOT_OPEN;

  Switch(Worker worker) {
    this.worker = worker;
  }

  /** Makes {@code next} the protocol, and tells it what it has missed. */
  void to(ConnectionHandler next, TcpConnection connection, boolean inputEnded, boolean stopping) {
    protocol = next;
    // This has the bytes that came behind the request delivered again.
    connection.pauseReading();
    connection.resumeReading();
    try {
      next.onOpen(connection);
      if (inputEnded && connection.isOpen()) {
        next.onEndOfInput(connection);
      }
      if (stopping && connection.isOpen()) {
        next.onShutdown(connection);
      }
    } catch (Throwable e) {
      // A deferred 101 gets here from a future, which would swallow this.
      worker.report(e);
      connection.close();
    }
  }

  @Override
  public void onOpen(TcpConnection connection) {
    worker.traffic.countConnections(1);
    protocol = new ServerConnection(worker, connection, this);
    protocol.onOpen(connection);
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    protocol.onMessage(connection, in);
  }

  @Override
  public void onWritable(TcpConnection connection) {
    protocol.onWritable(connection);
  }

  @Override
  public void onEndOfInput(TcpConnection connection) {
    protocol.onEndOfInput(connection);
  }

  @Override
  public void onShutdown(TcpConnection connection) {
    protocol.onShutdown(connection);
  }

  @Override
  public long heldBytes(TcpConnection connection) {
    return protocol.heldBytes(connection);
  }

  @Override
  public void onOverload(TcpConnection connection) {
    protocol.onOverload(connection);
  }

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    worker.traffic.countConnections(-1);
    protocol.onClose(connection, cause);
  }
}

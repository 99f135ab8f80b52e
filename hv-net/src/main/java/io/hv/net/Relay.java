package io.hv.net;

import org.jspecify.annotations.Nullable;

/** One direction of {@link TcpConnection#relayWith}: the handler of its source. */
final class Relay implements ConnectionHandler {
  private final Connection sink;
  private final ConnectionHandler former;

  private Relay(Connection source, Connection sink) {
    this.sink = sink;
    former = source.divertTo(this);
    if (source.isClosed()) {
      sink.close();
    }
  }

  static void join(Connection one, Connection other) {
    if (!one.loop().isInLoopThread() || !other.loop().isInLoopThread()) {
      throw new IllegalStateException(
          "relayWith needs both connections on the caller's loop: connect with"
              + " TcpClient.on(connection.loop()), from one of its callbacks");
    }
    var _ = new Relay(one, other);
    var _ = new Relay(other, one);
  }

  @Override
  public void onMessage(TcpConnection source, Buffer in) {
    if (sink.send(in) && !sink.isWritable()) {
      source.pauseReading();
    }
  }

  @Override
  public void onWritable(TcpConnection source) {
    sink.resumeReading();
  }

  @Override
  public void onEndOfInput(TcpConnection source) {
    sink.shutdownOutput();
  }

  /** A relay cannot know where a message ends, so it carries on until the grace is over. */
  @Override
  public void onShutdown(TcpConnection source) {}

  @Override
  public void onClose(TcpConnection source, @Nullable Throwable cause) {
    sink.close();
    former.onClose(source, cause);
  }
}

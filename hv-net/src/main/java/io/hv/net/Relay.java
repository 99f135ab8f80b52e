package io.hv.net;

import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/**
 * One direction of {@link TcpConnection#relayWith}: the handler of its source. A stream that was
 * cut short ends in a reset, so that its reader cannot take it for whole.
 */
final class Relay implements ConnectionHandler {
  private final Connection source;
  private final Connection sink;
  private final ConnectionHandler former;

  private Relay(Connection source, Connection sink) {
    this.source = source;
    this.sink = sink;
    former = source.divertTo(this);
    if (source.isClosed()) {
      endSink();
    }
  }

  static void join(Connection one, Connection other) {
    if (!one.loop().isInLoopThread() || !other.loop().isInLoopThread()) {
      throw new IllegalStateException(
          "relayWith needs both connections on the caller's loop: connect with"
              + " TcpClient.on(connection.loop()), from one of its callbacks");
    }
    one.shareBudgetWith(other);
    other.shareBudgetWith(one);
    var _ = new Relay(one, other);
    var _ = new Relay(other, one);
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    if (sink.send(in) && !sink.isWritable()) {
      source.pauseReading();
    }
  }

  @Override
  public void onWritable(TcpConnection connection) {
    sink.resumeReading();
  }

  @Override
  public void onEndOfInput(TcpConnection connection) {
    sink.shutdownOutput();
  }

  /** A relay cannot know where a message ends, so it carries on until the grace is over. */
  @Override
  public void onShutdown(TcpConnection connection) {}

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    endSink();
    former.onClose(connection, cause);
  }

  private void endSink() {
    // Once its output has been ended, the sink holds a whole stream, whatever befell the source.
    if (source.isBroken() && sink.acceptsOutput()) {
      sink.fail(new SocketException("the other connection of its relay broke"));
    } else {
      sink.close();
    }
  }
}

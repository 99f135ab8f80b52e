package io.hv.net;

import org.jspecify.annotations.Nullable;

/**
 * What a program does with a connection. The callbacks run on the connection's loop, one at a time,
 * and never inside the call that caused them.
 *
 * <p>If one throws, the loop's error handler hears of it and the connection closes with that cause,
 * after delivering what was already sent.
 */
@FunctionalInterface
public interface ConnectionHandler {
  /** Comes first, after any TLS handshake. */
  default void onOpen(TcpConnection connection) {}

  /**
   * Brings input. Bytes left unread come again with the next ones, or when reading resumes. With a
   * {@link Framing} it brings one frame's payload instead, once.
   *
   * @param in valid only until this returns
   */
  void onMessage(TcpConnection connection, Buffer in);

  /** Says that {@link TcpConnection#isWritable} is true again. */
  default void onWritable(TcpConnection connection) {}

  /**
   * Says that the peer will send no more. The default closes, which still delivers what was sent. A
   * handler that replies later overrides it, and closes when it has done.
   */
  default void onEndOfInput(TcpConnection connection) {
    connection.close();
  }

  /**
   * Says that the server or client is shutting down. The default closes. An override has until the
   * end of the grace period to finish and close.
   */
  default void onShutdown(TcpConnection connection) {
    connection.close();
  }

  /**
   * Returns how many bytes this keeps on the peer's account, such as a message that it is putting
   * together, for the server's {@linkplain TcpServer.Builder#memoryBudget memory budget}. It is
   * asked after each callback and each send, so it must be quick.
   */
  default long heldBytes(TcpConnection connection) {
    return 0;
  }

  /**
   * Says that the connection is about to close because the memory budget is spent. An override lets
   * go of its bytes and may send a few last ones. A connection with output waiting is reset without
   * this call.
   */
  default void onOverload(TcpConnection connection) {}

  /**
   * Comes last, exactly once for each {@link #onOpen}.
   *
   * @param cause null for a clean close or an {@code abort()}; a {@link
   *     java.net.SocketTimeoutException} for a timeout; an {@link java.io.EOFException} if input
   *     ended inside a frame; otherwise what went wrong
   */
  default void onClose(TcpConnection connection, @Nullable Throwable cause) {}
}

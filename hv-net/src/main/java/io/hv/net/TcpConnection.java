package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.loop.EventLoop;
import io.hv.timer.Scheduler;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSession;

/**
 * A byte stream to one peer, over TCP or a Unix domain socket. Its timers end when it closes.
 *
 * <p>Every method but {@link #relayWith} is safe from any thread, and none blocks. Each send is
 * atomic, keeps no reference to its argument, and follows that thread's earlier sends. Small sends
 * made in one callback leave in one system call.
 *
 * <p>A send returns false if its bytes will not go: the output has ended, or it found the output
 * limit already queued, which closes the connection. Watch {@link #isWritable} to stay below that.
 */
public sealed interface TcpConnection extends Scheduler permits ConnectionFront {
  /** Sends part of an array. */
  boolean send(byte[] bytes, int offset, int count);

  /** Sends an array. */
  default boolean send(byte[] bytes) {
    return send(bytes, 0, bytes.length);
  }

  /** Consumes a buffer and sends it. */
  default boolean send(Buffer buffer) {
    int count = buffer.readableBytes();
    return send(buffer.array(), buffer.take(count), count);
  }

  /** Consumes what remains of a byte buffer and sends it. */
  default boolean send(ByteBuffer buffer) {
    if (!buffer.hasArray()) {
      return send(Buffer.create().writeBytes(buffer));
    }
    int from = buffer.position();
    buffer.position(buffer.limit());
    return send(buffer.array(), buffer.arrayOffset() + from, buffer.limit() - from);
  }

  /** Sends text as UTF-8. */
  default boolean send(String text) {
    return send(text.getBytes(UTF_8));
  }

  /**
   * Consumes a payload and sends it as one frame of the builder's {@link Framing}.
   *
   * @throws IllegalArgumentException if the framing cannot carry it
   * @throws IllegalStateException if there is no framing
   */
  boolean sendFrame(Buffer payload);

  /** Sends an array as one frame. */
  default boolean sendFrame(byte[] payload) {
    return sendFrame(Buffer.wrap(payload));
  }

  /** Sends text as one frame, in UTF-8. */
  default boolean sendFrame(String payload) {
    return sendFrame(payload.getBytes(UTF_8));
  }

  /**
   * Sends a whole file as {@link #sendFile(OpenFile, long, long)} does. If it cannot be opened, the
   * future fails and the connection carries on.
   */
  CompletableFuture<Void> sendFile(Path file);

  /**
   * Sends part of a file, in order with other sends and as the socket drains, without copying it
   * where the system can. The connection takes the file over and closes it in every case.
   *
   * @return a future that completes once the system has the last byte. If the file turns out
   *     shorter, it fails and the connection is reset.
   */
  CompletableFuture<Void> sendFile(OpenFile file, long position, long count);

  /** The same for a channel that is already open, whose bytes the epoll driver has to copy. */
  CompletableFuture<Void> sendFile(FileChannel file, long position, long count);

  /**
   * Returns false from when the queued output passes the high-water mark until {@link
   * ConnectionHandler#onWritable}, and once the output has ended. On an overloaded loop, a callback
   * that sends much may find it false before the mark, so that others get their turn.
   */
  boolean isWritable();

  /** Returns false once it has begun to close. */
  boolean isOpen();

  /** Stops {@code onMessage} and {@code onEndOfInput}, so that TCP holds the peer back. */
  void pauseReading();

  /** Undoes {@link #pauseReading}. Input that was left unread comes again. */
  void resumeReading();

  /** Delivers what was sent and then tells the peer that no more will come. Reading goes on. */
  void shutdownOutput();

  /**
   * Delivers what was sent, and closes. Input is discarded from now on. So that the peer can read
   * to the end, {@code onClose} waits until it closes too, is quiet for 2 s, or has had 30 s.
   */
  void close();

  /** Resets the connection at once, dropping what has not been delivered. */
  void abort();

  /**
   * Passes all input of each connection to the other from now on, unread bytes included, with
   * back-pressure and half-close. Their handlers hear only of {@code onClose}. If one is reset,
   * times out or is cut by a shutdown, each stream that has not ended is reset.
   *
   * @throws IllegalStateException unless both are on the loop that is running the caller
   */
  void relayWith(TcpConnection other);

  /** Returns the loop that runs its callbacks. */
  EventLoop loop();

  /** Returns the peer's address. */
  SocketAddress remoteAddress();

  /** Returns this end's address. */
  SocketAddress localAddress();

  /** Returns whether it runs over TLS. */
  boolean isSecure();

  /** Returns the TLS session, with its version, its cipher and the peer's certificates. */
  Optional<SSLSession> tlsSession();

  /** Returns the protocol that both sides chose through {@link Tls#alpn}. */
  Optional<String> applicationProtocol();
}

package io.hv.http;

import io.hv.http.websocket.ServerHandshake;
import io.hv.http.websocket.Session;
import io.hv.loop.EventLoop;
import io.hv.timer.Scheduler;
import java.net.SocketAddress;
import java.util.Optional;

/**
 * One end of a WebSocket (RFC 6455), on a server or a client. Its timers end when it closes.
 *
 * <p>Every method is safe from any thread, and none blocks. Each send is one whole message, keeps
 * no reference to its argument, and follows that thread's earlier sends. A send returns false if
 * its message will not go: the socket has begun to close, or the connection's output limit was
 * already queued, which closes it. Watch {@link #isWritable} to stay below that.
 */
public sealed interface WebSocket extends Scheduler permits Session {
  /** The close code of a socket that has done its job. */
  int NORMAL = 1000;

  /** The close code of a server that shuts down, or a page that is left. */
  int GOING_AWAY = 1001;

  /** The close code for a frame that breaks the protocol. */
  int PROTOCOL_ERROR = 1002;

  /** The close code for a kind of message that is not taken. */
  int UNSUPPORTED_DATA = 1003;

  /** Reported, never sent: the peer closed without giving a code. */
  int NO_CODE = 1005;

  /** Reported, never sent: the connection ended without a close frame. */
  int ABNORMAL = 1006;

  /** The close code for text that is not UTF-8. */
  int INVALID_DATA = 1007;

  /** The close code for a peer that breaks the application's rules. */
  int POLICY_VIOLATION = 1008;

  /** The close code for a message past the limit. */
  int TOO_BIG = 1009;

  /** The close code of a socket whose listener threw. */
  int INTERNAL_ERROR = 1011;

  /** The close code of a server whose memory budget is spent. */
  int TRY_AGAIN_LATER = 1013;

  /**
   * What a program does with a socket. The callbacks run on the socket's loop, one at a time, and
   * never inside the call that caused them. If one throws, the loop's error handler hears of it and
   * the socket closes with {@link #INTERNAL_ERROR}. Messages may be kept for ever.
   */
  @FunctionalInterface
  interface Listener {
    /** Comes first. */
    default void onOpen(WebSocket socket) {}

    /** Brings a whole text message. */
    void onText(WebSocket socket, String text);

    /** Brings a whole binary message. The default closes with {@link #UNSUPPORTED_DATA}. */
    default void onBinary(WebSocket socket, byte[] bytes) {
      socket.close(UNSUPPORTED_DATA, "binary messages are not taken here: send text");
    }

    /** Says that {@link #isWritable} is true again. */
    default void onWritable(WebSocket socket) {}

    /**
     * Comes last, exactly once for each {@link #onOpen}, when the connection has ended.
     *
     * @param code from whichever end began to close, or {@link #ABNORMAL} if neither did
     * @param reason that end's reason, or what broke the connection
     */
    default void onClose(WebSocket socket, int code, String reason) {}
  }

  /** Does as {@link #accept(Request, WebSocketOptions, Listener)} with the default options. */
  static Response accept(Request request, Listener listener) {
    return accept(request, WebSocketOptions.defaults(), listener);
  }

  /**
   * Answers a handshake. The listener hears of the socket once the 101 has been sent.
   *
   * @return a 101, to which headers may be added. Or else, with the cause in its body: 426 if the
   *     request does not ask for version 13 of WebSocket, 403 if a page of another origin made it,
   *     and 400 if it is malformed or offers only subprotocols that are not spoken here.
   */
  static Response accept(Request request, WebSocketOptions options, Listener listener) {
    return ServerHandshake.answer(request, options.settings, listener);
  }

  /** Sends a text message. */
  boolean send(String text);

  /** Sends a binary message. */
  boolean send(byte[] bytes);

  /**
   * Returns false from when the queued output passes the connection's high-water mark until {@link
   * Listener#onWritable}, and once it has begun to close. A server reads no messages meanwhile.
   */
  boolean isWritable();

  /** Returns false once it has begun to close. */
  boolean isOpen();

  /** Stops messages, even those that have arrived already, so that TCP holds the peer back. */
  void pauseReading();

  /** Undoes {@link #pauseReading}. */
  void resumeReading();

  /** Closes with {@link #NORMAL}. */
  default void close() {
    close(NORMAL, "");
  }

  /**
   * Delivers what was sent and then a close frame, and gives the peer a few seconds to answer. No
   * more messages are received. Does nothing if it has begun to close.
   *
   * @param code 1000 to 1003, 1007 to 1014, or 3000 to 4999
   * @param reason of which the peer gets as many whole characters as fit in 123 bytes
   * @throws IllegalArgumentException for any other code
   */
  void close(int code, String reason);

  /** Resets the connection at once, dropping what has not been delivered. */
  void abort();

  /** Returns the subprotocol that the handshake agreed on. */
  Optional<String> subprotocol();

  /** Returns the loop that runs its callbacks. */
  EventLoop loop();

  /** Returns the address of the peer, or of the proxy in front of it. */
  SocketAddress remoteAddress();
}

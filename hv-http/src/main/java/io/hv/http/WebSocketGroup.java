package io.hv.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.websocket.Frames;
import io.hv.http.websocket.Session;
import io.hv.net.ConnectionGroup;

/**
 * A server's WebSockets that get the same messages, on any number of loops. A socket leaves when it
 * closes. Safe on any thread: each thread's calls take effect in its order.
 *
 * <p>A message is encoded once, and costs one task for each other loop. A member that does not keep
 * up is closed by its output limit or write timeout, and holds nobody else back.
 */
public final class WebSocketGroup {
  private final ConnectionGroup members = new ConnectionGroup();

  /** Makes an empty group. */
  public WebSocketGroup() {}

  /**
   * Adds a socket, unless it is a member or has closed.
   *
   * @throws IllegalArgumentException for a client's socket, whose frames cannot be shared
   */
  public void add(WebSocket socket) {
    members.add(((Session) socket).sharedOutput());
  }

  /** Removes a socket, if it is a member. Throws as {@link #add} does. */
  public void remove(WebSocket socket) {
    members.remove(((Session) socket).sharedOutput());
  }

  /** Returns how many members there are, as far as their loops have heard. */
  public int size() {
    return members.size();
  }

  /** Sends a text message to every member. */
  public void send(String text) {
    members.send(Frames.encode(Frames.TEXT, text.getBytes(UTF_8), null));
  }

  /** Sends a binary message to every member. */
  public void send(byte[] bytes) {
    members.send(Frames.encode(Frames.BINARY, bytes, null));
  }
}

package io.hv.net;

import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The input that a connection has read and its handler has not, and its delivery. It belongs to the
 * loop.
 *
 * <p>Input lands in the loop's one landing chunk. Only what the handler leaves there is moved to a
 * chunk of the connection's own.
 */
final class Inbox {
  private final Connection connection;
  private final LoopSockets home;
  private final Buffer view = Buffer.view();
  private @Nullable Framing framing;
  private @Nullable Chunk unread;

  /** How many unread bytes the framing has already searched in vain. */
  private int seen;

  /** Delivery was stopped, so the handler has yet to be shown what is here. */
  private boolean redeliver;

  Inbox(Connection connection) {
    this.connection = connection;
    home = connection.home;
    framing = connection.settings.framing();
  }

  int size() {
    return unread == null ? 0 : unread.size();
  }

  int heldBytes() {
    return unread == null ? 0 : unread.heldBytes();
  }

  /**
   * Reads once, and returns the socket's count. {@link #deliver} must follow before the next read.
   */
  int read(Socket socket) throws IOException {
    ByteBuffer io = home.io.clear();
    if (home.line.isRationing()) {
      io.limit(Line.TASTE_IN_BYTES);
    }
    int count = socket.read(io);
    if (count > 0) {
      Chunk into = roomFor(count);
      io.get(0, into.bytes, into.end, count);
      into.end += count;
    }
    return count;
  }

  /** Old bytes move only when as many new ones pay for it, or to double the room: linear time. */
  private Chunk roomFor(int count) {
    int size = size();
    if (size <= count) {
      home.landing.start = 0;
      home.landing.end = 0;
      return moveTo(home.landing);
    }
    return unread != null && unread.room() >= count
        ? unread
        : moveTo(home.pool.take(size + Math.max(count, size / 2)));
  }

  private Chunk moveTo(Chunk target) {
    if (unread != null) {
      target.append(unread.bytes, unread.start, unread.size());
    }
    discard();
    unread = target;
    return target;
  }

  boolean holdsPartOfAFrame() {
    return framing != null && size() > 0;
  }

  /** Delivers raw bytes from now on, even in the middle of a run of frames. */
  void dropFraming() {
    framing = null;
  }

  /** Notes that reading has been paused, after which what is here must come again. */
  void interrupt() {
    redeliver |= size() > 0;
  }

  boolean owesDelivery() {
    return redeliver;
  }

  /** Goes on with a delivery that was stopped, and returns false if there is none or it may not. */
  boolean deliverAgain() {
    boolean due = redeliver && connection.mayDeliver();
    if (due) {
      deliver();
    }
    return due;
  }

  /**
   * Shows the handler what is here. Bad input, too much of it, or a throw closes the connection.
   */
  void deliver() {
    redeliver = false;
    int unreadBefore = size();
    long queuedBefore = connection.outbox.queued();
    try {
      if (framing == null) {
        deliverBytes();
      } else {
        deliverFrames();
      }
    } catch (ProtocolException malformed) {
      connection.close(malformed);
    } catch (Throwable error) {
      connection.handlerThrew(error);
    }
    park();
    // A handler that answers without reading must not be made to answer again and again.
    boolean onlyAnswered = size() == unreadBefore && connection.outbox.queued() > queuedBefore;
    redeliver = (redeliver || (!connection.mayDeliver() && !onlyAnswered)) && size() > 0;
    int limit = connection.settings.inputLimit();
    if (size() > limit && connection.mayDeliver()) {
      connection.close(new ProtocolException("more than " + limit + " bytes lie unread"));
    }
  }

  private void deliverBytes() {
    Chunk chunk = unread;
    if (chunk != null && !connection.discardsInput()) {
      try {
        connection.handler().onMessage(connection, view.lend(chunk.bytes, chunk.start, chunk.end));
      } finally {
        chunk.start = view.start();
      }
    }
  }

  private void deliverFrames() throws ProtocolException {
    boolean more = true;
    while (more && framing != null && connection.mayDeliver()) {
      more = deliverFrame(framing);
    }
  }

  /** Hands over the next frame's payload, or returns false if that frame is not whole. */
  private boolean deliverFrame(Framing framing) throws ProtocolException {
    Chunk chunk = unread;
    if (chunk == null || chunk.size() == 0) {
      return false;
    }
    int from = chunk.start;
    int length = framing.frameLength(view.lend(chunk.bytes, from, chunk.end), seen);
    if (length == 0) {
      throw new IllegalStateException(framing + " measured a frame of no bytes");
    }
    if (length < 0 || length > chunk.size()) {
      seen = length < 0 ? chunk.size() : seen;
      return false;
    }
    seen = 0;
    chunk.start += length;
    framing.unwrap(view.lend(chunk.bytes, from, from + length));
    connection.handler().onMessage(connection, view);
    return true;
  }

  /** Ends a delivery: the view goes dead, and what is left moves out of the landing chunk. */
  private void park() {
    view.recall();
    if (size() == 0) {
      discard();
    } else if (unread == home.landing) {
      moveTo(home.pool.take(size()));
    }
  }

  void discard() {
    if (unread != null) {
      home.pool.give(unread);
      unread = null;
    }
  }
}

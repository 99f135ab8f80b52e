package io.hv.sim;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The bytes that have come for one end of a stream. Those that fit the receive buffer are admitted;
 * the rest count as still being in the sender's buffer, which is what makes it wait.
 */
final class Inbox {
  private final int capacity;
  private final Queue<ByteBuffer> segments = new ArrayDeque<>();
  private long admitted;
  private long excess;
  private boolean ended;

  Inbox(int capacity) {
    this.capacity = capacity;
  }

  void add(byte[] bytes) {
    segments.add(ByteBuffer.wrap(bytes));
    excess += bytes.length;
  }

  void end() {
    ended = true;
  }

  /** Admits what fits, and returns how much room that gives the sender. */
  int admit() {
    int count = (int) Math.min(excess, capacity - admitted);
    admitted += count;
    excess -= count;
    return count;
  }

  /** Loses what the sender had not got rid of, the end of the stream included. */
  void dropExcess() {
    ended &= excess == 0;
    excess = 0;
  }

  int available() {
    return (int) admitted;
  }

  boolean isAtEnd() {
    return ended && admitted == 0;
  }

  void moveTo(ByteBuffer into, int count) {
    admitted -= count;
    for (int left = count; left > 0; ) {
      ByteBuffer segment = segments.element();
      int length = Math.min(left, segment.remaining());
      into.put(segment.slice(segment.position(), length));
      segment.position(segment.position() + length);
      if (!segment.hasRemaining()) {
        segments.remove();
      }
      left -= length;
    }
  }
}

package io.hv.net;

import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The ciphertext between a TLS engine and its socket. It belongs to the loop, and borrows storage
 * only while bytes wait. Reading and writing overwrite the loop's I/O buffer.
 */
final class Wire {
  final LoopSockets home;
  final Socket socket;
  private @Nullable Chunk unread;
  private @Nullable Chunk unsent;

  Wire(LoopSockets home, Socket socket) {
    this.home = home;
    this.socket = socket;
  }

  /** Moves the bytes that were kept into a buffer. */
  void recall(ByteBuffer into) {
    if (unread != null) {
      into.put(unread.bytes, unread.start, unread.size());
      unread = release(unread);
    }
  }

  /** Reads once from the socket, and returns its count. */
  int read(ByteBuffer into) throws IOException {
    ByteBuffer io = home.io.clear().limit(into.remaining());
    int count = socket.read(io);
    into.put(io.flip());
    return count;
  }

  /** Keeps what remains of a heap buffer for {@link #recall}. */
  void keep(ByteBuffer rest) {
    unread = append(unread, rest);
  }

  /** Puts what remains of a heap buffer in line for {@link #flush}. */
  void queue(ByteBuffer records) {
    unsent = append(unsent, records);
  }

  /** Writes what the socket will take of a heap buffer, and queues the rest. */
  void send(ByteBuffer records) throws IOException {
    if (flush()) {
      int base = records.arrayOffset();
      int reached = write(records.array(), base + records.position(), base + records.limit());
      records.position(reached - base);
    }
    queue(records);
  }

  /** Writes what is queued, and returns whether all of it has gone. */
  boolean flush() throws IOException {
    if (unsent != null) {
      unsent.start = write(unsent.bytes, unsent.start, unsent.end);
      if (unsent.size() == 0) {
        unsent = release(unsent);
      }
    }
    return unsent == null;
  }

  int unsentBytes() {
    return unsent == null ? 0 : unsent.size();
  }

  int heldBytes() {
    return (unread == null ? 0 : unread.heldBytes()) + (unsent == null ? 0 : unsent.heldBytes());
  }

  void discard() {
    unread = release(unread);
    unsent = release(unsent);
  }

  private int write(byte[] bytes, int from, int to) throws IOException {
    boolean full = false;
    while (from < to && !full) {
      ByteBuffer io = home.io.clear();
      from += socket.write(io.put(bytes, from, Math.min(to - from, io.remaining())).flip());
      full = io.hasRemaining();
    }
    return from;
  }

  private @Nullable Chunk append(@Nullable Chunk old, ByteBuffer more) {
    int count = more.remaining();
    if (count == 0) {
      return old;
    }
    Chunk chunk = old == null ? home.pool.take(count) : old;
    if (chunk.room() < count) {
      Chunk larger = home.pool.take(chunk.size() + count);
      larger.append(chunk.bytes, chunk.start, chunk.size());
      home.pool.give(chunk);
      chunk = larger;
    }
    chunk.append(more.array(), more.arrayOffset() + more.position(), count);
    return chunk;
  }

  private @Nullable Chunk release(@Nullable Chunk chunk) {
    if (chunk != null) {
      home.pool.give(chunk);
    }
    return null;
  }
}

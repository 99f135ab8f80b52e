package io.hv.net;

import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The output that a connection has accepted and its socket has not, in order. It belongs to the
 * loop, except where a method says otherwise.
 */
final class Outbox {
  /** From this size a send is worth a system call of its own, which saves copying it here. */
  private static final int LARGE_BYTES = 16 * 1024;

  /** Below this size, copying a shared array is cheaper than linking it. */
  private static final int SHARE_BYTES = 1024;

  private static final int MAX_CHUNK_BYTES = 64 * 1024;

  /** More than the framings in the box add to a payload, as a rule. */
  private static final int FRAME_SLACK_BYTES = 16;

  /** A peer that reads as fast as we write must not hold the loop. */
  private static final int BURST_BYTES = 2 << 20;

  private static final VarHandle QUEUED = field("queued");
  private static final VarHandle ON_THE_WAY = field("onTheWay");

  private final LoopSockets home;
  private final Socket socket;
  private @Nullable Chunk head;
  private @Nullable Chunk tail;
  private long queued;
  private long heldBytes;

  /** The weight that other threads have accepted and the loop has yet to hear of. */
  private volatile long onTheWay;

  /** Bytes written since the last {@link #flush}. */
  private int burst;

  /** Its connection's present go is only a taste: see {@link Line}. */
  private boolean rationed;

  /** The socket was full, so writing is pointless until it says otherwise. */
  private boolean blocked;

  Outbox(LoopSockets home, Socket socket) {
    this.home = home;
    this.socket = socket;
  }

  private static VarHandle field(String name) {
    try {
      return MethodHandles.lookup().findVarHandle(Outbox.class, name, long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** Returns the weight of all that is accepted and unwritten. Any thread. */
  long weight() {
    return onTheWay + (long) QUEUED.getOpaque(this);
  }

  /** Counts weight that is on its way from another thread, or takes it off. Any thread. */
  void expect(long weight) {
    ON_THE_WAY.getAndAdd(this, weight);
  }

  /** Returns the weight that has reached the loop. */
  long queued() {
    return queued;
  }

  long heldBytes() {
    return heldBytes;
  }

  boolean isEmpty() {
    return head == null;
  }

  void add(byte[] bytes, int offset, int count) throws IOException {
    int end = offset + count;
    copy(bytes, count < LARGE_BYTES ? offset : write(bytes, offset, end), end);
  }

  /** Has a framing write its frame straight behind the queue. */
  void addFrame(Framing framing, Buffer payload) {
    int likely = payload.readableBytes() + FRAME_SLACK_BYTES;
    Chunk into =
        tail != null && tail.room() >= likely
            ? tail
            : home.pool.take(Math.max(likely, (int) Math.min(MAX_CHUNK_BYTES, queued)));
    Buffer frame = home.frame.over(into.bytes, into.end);
    framing.wrap(payload, frame);
    int size = frame.readableBytes();
    if (size == 0 || !frame.startsAt(into.bytes, into.end)) {
      // It has outgrown the room, and moved.
      add(Chunk.of(frame.readBytes()));
      return;
    }
    into.end += size;
    weigh(size);
    if (into != tail) {
      link(into);
    }
  }

  private void copy(byte[] bytes, int from, int end) {
    while (from < end) {
      Chunk last = tail;
      if (last == null || last.room() == 0) {
        // Sizes double with the backlog, so few chunks are needed and at most half is unused.
        last = home.pool.take((int) Math.min(MAX_CHUNK_BYTES, queued + end - from));
        link(last);
      }
      int part = Math.min(last.room(), end - from);
      last.append(bytes, from, part);
      weigh(part);
      from += part;
    }
  }

  void add(Chunk chunk) {
    if (chunk instanceof FileChunk || chunk.size() >= SHARE_BYTES) {
      link(chunk);
      weigh(chunk.weight());
    } else {
      copy(chunk.bytes, chunk.start, chunk.end);
    }
  }

  private void link(Chunk chunk) {
    if (tail == null) {
      head = chunk;
    } else {
      tail.next = chunk;
    }
    tail = chunk;
    heldBytes += chunk.heldBytes();
  }

  private void weigh(long change) {
    QUEUED.setOpaque(this, queued + change);
  }

  void ration(boolean on) {
    rationed = on;
  }

  boolean hasSpentRation() {
    return rationed && burst + queued > Line.TASTE_OUT_BYTES;
  }

  void unblock() {
    blocked = false;
  }

  /** Writes what the socket will take, and returns whether any byte went since the last call. */
  boolean flush() throws IOException {
    write(Bytes.NONE, 0, 0);
    boolean moved = burst > 0;
    burst = 0;
    return moved;
  }

  /** Writes the queue and then a range behind it, and returns how far in the range it got. */
  private int write(byte[] extra, int from, int to) throws IOException {
    int most = BURST_BYTES;
    if (socket instanceof SecureSocket secure && home.line.isInUse()) {
      most = Math.max(Line.SECURE_OUT_BYTES, secure.owedBytes());
    }
    while (!blocked && burst < most && (head != null || from < to)) {
      if (head instanceof FileChunk file) {
        if (rationed && burst >= Line.TASTE_OUT_BYTES) {
          break;
        }
        writeFile(file, rationed ? Math.min(most, Line.TASTE_OUT_BYTES) : most);
        continue;
      }
      ByteBuffer io = home.io.clear().limit(Math.min(most, home.io.capacity()));
      if (gather(io)) {
        io.put(extra, from, Math.min(to - from, io.remaining()));
      }
      int count = socket.write(io.flip());
      blocked = io.hasRemaining();
      burst += count;
      from += consume(count);
    }
    return from;
  }

  private void writeFile(FileChunk file, int maxBytes) throws IOException {
    long count = file.sendTo(socket, maxBytes);
    burst += (int) count;
    if (file.isSent()) {
      weigh(-file.weight());
      unlink(file);
      home.core.defer(() -> file.finish(null));
    } else {
      blocked = count == 0;
    }
  }

  /** Copies chunks up to the first file, and returns whether that was the whole queue. */
  private boolean gather(ByteBuffer io) {
    for (Chunk chunk = head; chunk != null; chunk = chunk.next) {
      if (chunk instanceof FileChunk || !io.hasRemaining()) {
        return false;
      }
      io.put(chunk.bytes, chunk.start, Math.min(chunk.size(), io.remaining()));
    }
    return true;
  }

  /** Drops written bytes from the queue, and returns how many lay beyond it. */
  private int consume(int count) {
    for (Chunk first = head; first != null && count > 0; first = head) {
      int part = Math.min(count, first.size());
      first.start += part;
      count -= part;
      weigh(-part);
      if (first.size() == 0) {
        unlink(first);
      }
    }
    return count;
  }

  private void unlink(Chunk first) {
    head = first.next;
    heldBytes -= first.heldBytes();
    if (head == null) {
      tail = null;
    }
    home.pool.give(first);
  }

  /** Drops everything, and fails the files in it. */
  void discard(@Nullable Throwable cause) {
    for (Chunk first = head; first != null; first = head) {
      unlink(first);
      if (first instanceof FileChunk file) {
        home.core.defer(() -> file.finish(cause == null ? Connection.ended() : cause));
      }
    }
    weigh(-queued);
  }
}

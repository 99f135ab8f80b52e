package io.hv.timer;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The timers of one span of the wheel, unsorted, in linked chunks.
 *
 * <p>Chunks beat a list of timers three ways: a removal touches no neighbouring timer, it stores
 * only nulls, which the collector need not track, and a walk can fetch many timers at once.
 */
final class Slot {
  private static final int CHUNK_SIZE = 64;

  /** A full chunk with fewer timers left than this hands them on, which bounds the waste. */
  private static final int SPARSE = CHUNK_SIZE / 4;

  final int level;

  /** Which span this is, counted from time zero. Valid while the slot has timers. */
  long number;

  /** No deadline here is earlier. A removal or a push-back does not raise it. */
  long earliest = Timeline.NEVER;

  // Only the tail can be empty, and an empty slot keeps it for its next timer.
  private Chunk head = new Chunk(this);
  private Chunk tail = head;

  Slot(int level) {
    this.level = level;
  }

  boolean isEmpty() {
    return head.live == 0;
  }

  void add(Timer timer) {
    if (tail.end == CHUNK_SIZE) {
      grow();
    }
    Chunk chunk = tail;
    timer.chunk = chunk;
    timer.index = (byte) chunk.end;
    chunk.timers[chunk.end++] = timer;
    chunk.live++;
  }

  void remove(Timer timer, Chunk chunk) {
    chunk.timers[timer.index] = null;
    timer.chunk = null;
    chunk.live--;
    if (chunk != tail) {
      compact(chunk);
    } else if (chunk.live == 0) {
      chunk.end = 0;
    }
  }

  /**
   * Removes the oldest few timers and passes them to {@code sink}, which must not add them here.
   */
  void drainChunk(Consumer<Timer> sink) {
    drain(head, sink);
  }

  void forEach(Consumer<Timer> action) {
    for (Chunk chunk = head; chunk != null; chunk = chunk.next) {
      for (Timer timer : chunk.timers) {
        if (timer != null) {
          action.accept(timer);
        }
      }
    }
  }

  private void grow() {
    Chunk full = tail;
    tail = new Chunk(this);
    tail.previous = full;
    full.next = tail;
    compact(full);
  }

  private void compact(Chunk chunk) {
    if (chunk.live < SPARSE) {
      drain(chunk, this::add);
    }
  }

  private void drain(Chunk chunk, Consumer<Timer> sink) {
    unlink(chunk);
    for (int i = 0; i < chunk.end; i++) {
      Timer timer = chunk.timers[i];
      if (timer != null) {
        chunk.timers[i] = null;
        timer.chunk = null;
        sink.accept(timer);
      }
    }
    chunk.end = 0;
    chunk.live = 0;
  }

  private void unlink(Chunk chunk) {
    Chunk next = chunk.next;
    if (next == null) {
      return;
    }
    next.previous = chunk.previous;
    if (chunk.previous == null) {
      head = next;
    } else {
      chunk.previous.next = next;
    }
  }

  /** Filled from left to right; a removal leaves a hole. */
  static final class Chunk {
    final Slot slot;
    private final @Nullable Timer[] timers = new Timer[CHUNK_SIZE];
    private @Nullable Chunk previous;
    private @Nullable Chunk next;
    private int end;
    private int live;

    private Chunk(Slot slot) {
      this.slot = slot;
    }
  }
}

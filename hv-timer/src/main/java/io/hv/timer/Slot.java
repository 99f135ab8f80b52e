package io.hv.timer;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The timers of one span of the wheel, unsorted, in linked chunks.
 *
 * <p>Chunks beat a list of timers three ways: a removal touches no neighbouring timer, it stores
 * only nulls, which the collector need not track, and a walk can fetch many timers at once. They
 * grow with the slot, so that even a million timers have few enough chunks to stay in the cache.
 */
final class Slot {
  private static final int SMALLEST_CHUNK = 32;
  private static final int LARGEST_CHUNK = 1024;

  /** A chunk that has thinned out to one part in this many hands on the rest, to bound waste. */
  private static final int SPARSE = 4;

  private static final int BATCH = 64;

  final int level;

  /** Which span this is, counted from time zero. Valid while the slot has timers. */
  long number;

  /** No deadline here is earlier. A removal or a push-back does not raise it. */
  long earliest = Timeline.NEVER;

  // Only the tail can be empty, and an empty slot keeps a small one for its next timer.
  private Chunk head = new Chunk(this, SMALLEST_CHUNK);
  private Chunk tail = head;
  private int size;

  Slot(int level) {
    this.level = level;
  }

  boolean isEmpty() {
    return size == 0;
  }

  void add(Timer timer) {
    while (tail.end == tail.timers.length) {
      grow();
    }
    Chunk chunk = tail;
    timer.chunk = chunk;
    timer.index = (short) chunk.end;
    chunk.timers[chunk.end++] = timer;
    chunk.live++;
    size++;
  }

  void remove(Timer timer, Chunk chunk) {
    detach(timer, chunk);
    tidy(chunk);
  }

  /** Removes a few of the oldest timers, and passes them to {@code sink}, which adds none here. */
  void takeBatch(Consumer<Timer> sink) {
    Chunk chunk = head;
    take(chunk, BATCH, sink);
    if (chunk.live == 0) {
      tidy(chunk);
    }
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
    tail = new Chunk(this, Math.max(SMALLEST_CHUNK, Math.min(size, LARGEST_CHUNK)));
    tail.previous = full;
    full.next = tail;
    tidy(full);
  }

  private void tidy(Chunk chunk) {
    if (chunk.live < chunk.timers.length / SPARSE) {
      Chunk next = chunk.next;
      if (next != null) {
        dissolve(chunk, next);
      }
      if (size == 0) {
        startAfresh();
      }
    }
  }

  private void dissolve(Chunk chunk, Chunk next) {
    next.previous = chunk.previous;
    if (chunk.previous == null) {
      head = next;
    } else {
      chunk.previous.next = next;
    }
    take(chunk, chunk.live, this::add);
  }

  private void startAfresh() {
    if (tail.timers.length > SMALLEST_CHUNK) {
      tail = new Chunk(this, SMALLEST_CHUNK);
      head = tail;
    }
    tail.start = 0;
    tail.end = 0;
  }

  private void take(Chunk chunk, int most, Consumer<Timer> sink) {
    for (int left = Math.min(most, chunk.live); left > 0; ) {
      Timer timer = chunk.timers[chunk.start++];
      if (timer != null) {
        detach(timer, chunk);
        sink.accept(timer);
        left--;
      }
    }
  }

  private void detach(Timer timer, Chunk chunk) {
    chunk.timers[timer.index] = null;
    timer.chunk = null;
    chunk.live--;
    size--;
  }

  /** Filled at its end and taken from its start; a removal leaves a hole. */
  static final class Chunk {
    final Slot slot;
    private final @Nullable Timer[] timers;
    private @Nullable Chunk previous;
    private @Nullable Chunk next;
    private int start;
    private int end;
    private int live;

    private Chunk(Slot slot, int capacity) {
      this.slot = slot;
      timers = new Timer[capacity];
    }
  }
}

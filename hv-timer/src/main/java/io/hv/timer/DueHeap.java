package io.hv.timer;

import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The timers whose tick has come, in exact order. Belongs to the queue's thread.
 *
 * <p>Entries that arrive in order are chained, and only the head of each chain is in the heap, so a
 * million equal deadlines cost no sorting. Nothing is removed from the middle: the entry of a timer
 * that has been cancelled or moved is dropped when it reaches the top, within a tick.
 */
final class DueHeap {
  private final PriorityQueue<Entry> chains = new PriorityQueue<>();
  private final ArrayDeque<Entry> held = new ArrayDeque<>();

  /** The end of the newest chain, until that is taken. */
  private @Nullable Entry last;

  void add(Timer timer, long deadline) {
    add(new Entry(timer, deadline));
  }

  private void add(Entry entry) {
    if (last != null && last.compareTo(entry) <= 0) {
      last.next = entry;
    } else {
      chains.add(entry);
    }
    last = entry;
  }

  /** Keeps a timer out of sight until {@link #release}. */
  void hold(Timer timer, long deadline) {
    held.add(new Entry(timer, deadline));
  }

  void release() {
    while (!held.isEmpty()) {
      add(held.remove());
    }
  }

  /** Returns the deadline of the top entry, which may be out of date. */
  long earliest() {
    Entry top = chains.peek();
    return top == null ? Timeline.NEVER : top.deadline;
  }

  /** Removes the top entry, and returns its timer unless the entry is out of date. */
  @Nullable Timer take() {
    Entry top = chains.remove();
    if (top.next != null) {
      chains.add(top.next);
      // A dead entry in the old generation would otherwise keep its whole chain alive.
      top.next = null;
    } else if (top == last) {
      last = null;
    }
    return top.isCurrent() ? top.timer : null;
  }

  /** Visits the timers here. One whose deadline moved away and back may come twice. */
  void forEach(Consumer<Timer> action) {
    held.forEach(entry -> entry.visitChain(action));
    chains.forEach(entry -> entry.visitChain(action));
  }

  void clear() {
    chains.clear();
    held.clear();
    last = null;
  }

  /** A timer's key as it was on arrival, since another thread can change the timer's own. */
  private static final class Entry implements Comparable<Entry> {
    final Timer timer;
    final long deadline;
    final long sequence;
    @Nullable Entry next;

    Entry(Timer timer, long deadline) {
      this.timer = timer;
      this.deadline = deadline;
      sequence = timer.sequence;
    }

    boolean isCurrent() {
      return timer.word() == deadline && timer.sequence == sequence && timer.filed;
    }

    void visitChain(Consumer<Timer> action) {
      for (Entry entry = this; entry != null; entry = entry.next) {
        if (entry.isCurrent()) {
          action.accept(entry.timer);
        }
      }
    }

    @Override
    public int compareTo(Entry other) {
      int order = Long.compare(deadline, other.deadline);
      return order != 0 ? order : Long.compare(sequence, other.sequence);
    }
  }
}

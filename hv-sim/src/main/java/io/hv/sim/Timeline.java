package io.hv.sim;

import java.time.Duration;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** The simulated clock, in nanoseconds from zero, and what is due to happen on it. */
final class Timeline {
  /** A time that never comes. */
  static final long NEVER = Long.MAX_VALUE;

  /** Events of one instant happen in the order in which they were added. */
  record Event(long time, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
    }
  }

  private final TreeSet<Event> events = new TreeSet<>();
  private volatile long now;
  private long added;

  /** Converts a duration that a test gave, taking any beyond the clock's range as never. */
  static long nanos(String what, Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException(what + " cannot be negative: " + duration);
    }
    return TimeUnit.NANOSECONDS.convert(duration);
  }

  long now() {
    return now;
  }

  /** Returns the time that lies a delay ahead, or {@link #NEVER}. */
  long in(long delayNanos) {
    return delayNanos >= NEVER - now ? NEVER : now + Math.max(0, delayNanos);
  }

  Event after(long delayNanos, Runnable action) {
    return at(in(delayNanos), action);
  }

  Event at(long time, Runnable action) {
    Event event = new Event(time, added++, action);
    if (time != NEVER) {
      events.add(event);
    }
    return event;
  }

  void cancel(Event event) {
    events.remove(event);
  }

  /** Returns when the first event is due, or {@link #NEVER}. */
  long next() {
    return events.isEmpty() ? NEVER : events.first().time();
  }

  /** Moves the clock forward, no further than {@link #next}. */
  void jumpTo(long time) {
    now = time;
  }

  void runFirst() {
    events.removeFirst().action().run();
  }
}

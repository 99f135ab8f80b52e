package io.hv.timer;

import io.hv.time.TimeStamp;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pending timers that follow the wall clock, and the one offset that converts their stamps to
 * deadlines. With one offset, equal stamps get equal deadlines and so keep their order. Belongs to
 * the queue's thread.
 */
final class WallTimers {
  /** A smaller step forward only makes timers that much late, which is not worth a re-keying. */
  private static final long IGNORED_STEP_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

  /** A stamp drops up to this much of the true time. */
  private static final long TRUNCATED_NANOS = 999;

  /** A pause between reading the two clocks makes the offset late, so the best of a few is kept. */
  private static final int SAMPLES = 3;

  private final Timeline timeline;
  private @Nullable Link head;
  private TimeStamp wall = new TimeStamp(0);

  /** A moment by which the wall clock had reached {@link #wall}, so that no deadline is early. */
  private long reachedBy;

  WallTimers(Timeline timeline) {
    this.timeline = timeline;
  }

  boolean isEmpty() {
    return head == null;
  }

  Link add(Timer timer) {
    Link link = new Link(timer, timeline.now());
    link.next = head;
    if (head != null) {
      head.previous = link;
    }
    head = link;
    return link;
  }

  void remove(Link link) {
    if (link.previous == null) {
      head = link.next;
    } else {
      link.previous.next = link.next;
    }
    if (link.next != null) {
      link.next.previous = link.previous;
    }
  }

  long deadlineOf(TimeStamp stamp) {
    return Timeline.convert(stamp, wall, reachedBy);
  }

  /**
   * Brings the offset up to date, and passes each timer to {@code rekey} if the clock has stepped.
   * If it has not, then the stamp of every deadline that passed before this call has passed too.
   */
  void followClock(Consumer<Timer> rekey) {
    if (isEmpty() || hasStepped()) {
      measureOffset();
      for (Link link = head; link != null; link = link.next) {
        link.keyedAt = reachedBy;
        rekey.accept(link.timer);
      }
    }
  }

  private boolean hasStepped() {
    long before = timeline.now();
    TimeStamp reading = timeline.wallNow();
    long after = timeline.now();
    long expected = deadlineOf(reading);
    return before - expected > TRUNCATED_NANOS || expected - after > IGNORED_STEP_NANOS;
  }

  private void measureOffset() {
    long narrowest = Long.MAX_VALUE;
    long before = timeline.now();
    for (int i = 0; i < SAMPLES; i++) {
      TimeStamp reading = timeline.wallNow();
      long after = timeline.now();
      if (after - before < narrowest) {
        narrowest = after - before;
        wall = reading;
        reachedBy = after;
      }
      before = after;
    }
  }

  /** A node of the list. Unlike a hash set, a list never stops the loop to grow. */
  static final class Link {
    /** A stamp may have passed long before this, and that is no lateness of the queue's. */
    long keyedAt;

    private final Timer timer;
    private @Nullable Link previous;
    private @Nullable Link next;

    private Link(Timer timer, long keyedAt) {
      this.timer = timer;
      this.keyedAt = keyedAt;
    }
  }
}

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

  /** When {@link #followClock} last read the clocks. */
  private long checkedAt;

  WallTimers(Timeline timeline) {
    this.timeline = timeline;
  }

  boolean isEmpty() {
    return head == null;
  }

  /** Comes right after {@link #followClock}. */
  Link add(Timer timer) {
    Link link = new Link(timer, checkedAt);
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

  /** Returns whether the wall clock now reads less than it should have at {@code past}. */
  boolean lagsBehind(long past) {
    return past - deadlineOf(timeline.wallNow()) > TRUNCATED_NANOS;
  }

  private boolean hasStepped() {
    long expected = deadlineOf(timeline.wallNow());
    checkedAt = timeline.now();
    // A pause between those two readings looks like a step back, so it takes a third to tell.
    return expected - checkedAt > IGNORED_STEP_NANOS
        || (checkedAt - expected > TRUNCATED_NANOS && lagsBehind(checkedAt));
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
    checkedAt = before;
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

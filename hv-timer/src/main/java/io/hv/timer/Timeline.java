package io.hv.timer;

import io.hv.time.TimeSource;
import io.hv.time.TimeStamp;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A queue's own scale of time: monotonic nanoseconds that are never negative, and stop at {@link
 * #NEVER} instead of wrapping round. Deadlines therefore compare with a plain {@code <}, and leave
 * the sign free for a timer's state. Safe on any thread.
 */
final class Timeline {
  /** A deadline that {@link #now} never reaches. */
  static final long NEVER = Long.MAX_VALUE;

  /** Nine years before the start, so that stamps in the past keep their order too. */
  private static final long PAST = 1L << 58;

  private final TimeSource source;
  private final long start;

  Timeline(TimeSource source) {
    this.source = source;
    start = source.nanoTime();
  }

  long now() {
    return Math.min(source.nanoTime() - start, NEVER - PAST - 1) + PAST;
  }

  TimeStamp wallNow() {
    return source.now();
  }

  long after(Duration delay) {
    return plus(now(), nanos(delay));
  }

  /** Converts by a fresh reading of both clocks, so that two calls may differ slightly. */
  long estimate(TimeStamp stamp) {
    TimeStamp wall = wallNow();
    return convert(stamp, wall, now());
  }

  TimeStamp toStamp(long deadline) {
    return wallNow().plus(Duration.ofNanos(deadline - now()));
  }

  long toNanoTime(long deadline) {
    return deadline - PAST + start;
  }

  /** Returns the deadline of {@code stamp}, given that the wall clock read {@code wall} at then. */
  static long convert(TimeStamp stamp, TimeStamp wall, long then) {
    long ahead = TimeUnit.NANOSECONDS.convert(wall.until(stamp));
    return ahead < 0 ? Math.max(0, then + ahead) : plus(then, ahead);
  }

  /** Returns a duration's length, from 0 to {@link #NEVER}. */
  static long nanos(Duration duration) {
    return Math.max(0, TimeUnit.NANOSECONDS.convert(duration));
  }

  /** Adds two values that are not negative. */
  static long plus(long time, long nanos) {
    long sum = time + nanos;
    return sum < 0 ? NEVER : sum;
  }
}

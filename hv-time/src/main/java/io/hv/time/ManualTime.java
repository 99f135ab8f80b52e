package io.hv.time;

import java.time.Duration;
import java.util.Objects;

/** Clocks that move only when told to, for tests and fixed-step programs. Safe on any thread. */
public final class ManualTime implements TimeSource {
  private volatile long nanos;
  private TimeStamp wallWhenSet;
  private long nanosWhenSet;

  /** Starts the wall clock at {@code start} and the monotonic clock at zero. */
  public ManualTime(TimeStamp start) {
    wallWhenSet = Objects.requireNonNull(start, "start");
  }

  /**
   * Moves both clocks forward.
   *
   * @throws IllegalArgumentException if {@code duration} is negative, or takes the total past the
   *     292 years that a monotonic clock can count
   */
  public synchronized void advance(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException(
          "cannot advance by " + duration + ": only the wall clock goes back, with setWallClock");
    }
    long before = nanos;
    if (duration.compareTo(Duration.ofNanos(Long.MAX_VALUE - before)) > 0) {
      throw new IllegalArgumentException(
          "cannot advance by " + duration + ": the monotonic clock ends after 292 years");
    }
    nanos = before + duration.toNanos();
  }

  /** Steps the wall clock, either way, and leaves the monotonic clock alone. */
  public synchronized void setWallClock(TimeStamp stamp) {
    wallWhenSet = Objects.requireNonNull(stamp, "stamp");
    nanosWhenSet = nanos;
  }

  @Override
  public long nanoTime() {
    return nanos;
  }

  @Override
  public synchronized TimeStamp now() {
    long elapsed = nanos - nanosWhenSet;
    return wallWhenSet.plus(Duration.ofNanos(elapsed - elapsed % 1000));
  }
}

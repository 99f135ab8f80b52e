package io.hv.net;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * How long a client waits before it connects again. Each wait is cut at random by up to a quarter,
 * so that clients which lost the same server do not all return at once.
 */
public final class Backoff {
  private final long minNanos;
  private final long maxNanos;

  private Backoff(Duration min, Duration max) {
    minNanos = Checks.nanos("the shortest wait", min);
    maxNanos = Checks.nanos("the longest wait", max);
    if (minNanos == 0 || maxNanos < minNanos) {
      throw new IllegalArgumentException(
          "a back-off needs 0 < min <= max, but min is " + min + " and max is " + max);
    }
  }

  /** Waits about the same time before each attempt. */
  public static Backoff fixed(Duration delay) {
    return new Backoff(delay, delay);
  }

  /**
   * Doubles the wait from {@code min} up to {@code max}. A client starts from {@code min} again
   * only after a connection that lasted 10 seconds.
   */
  public static Backoff exponential(Duration min, Duration max) {
    return new Backoff(min, max);
  }

  /** Returns a wait, given how many have gone before it. */
  public Duration delay(int earlierWaits, RandomGenerator random) {
    long nominal = (long) Math.min(Math.scalb((double) minNanos, earlierWaits), (double) maxNanos);
    return Duration.ofNanos(nominal - random.nextLong(nominal / 4 + 1));
  }
}

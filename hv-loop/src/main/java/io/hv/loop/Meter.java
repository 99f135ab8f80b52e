package io.hv.loop;

import io.hv.timer.TimerQueue;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLongArray;

/** The figures that a loop publishes as it turns, for any thread to read. */
final class Meter {
  private static final long NOT_BUSY = Long.MIN_VALUE;

  private static final int BUSY_SINCE = 0;
  private static final int BUSY_TOTAL = 1;
  private static final int TIMERS = 2;
  private static final int RUNS = 3;
  private static final int LATENESS_TOTAL = 4;
  private static final int LATENESS_MAX = 5;

  private final AtomicLongArray figures = new AtomicLongArray(LATENESS_MAX + 1);
  private final long createdNanos;

  Meter(long nowNanos) {
    createdNanos = nowNanos;
    figures.set(BUSY_SINCE, NOT_BUSY);
  }

  void turnBegan(long nowNanos) {
    figures.setRelease(BUSY_SINCE, nowNanos);
  }

  /** A turn that found no work was only spinning, which does not count as busy. */
  void turnEnded(long nowNanos, boolean worked) {
    long elapsed = busyNanos(nowNanos);
    figures.setRelease(BUSY_SINCE, NOT_BUSY);
    if (worked) {
      figures.setRelease(BUSY_TOTAL, figures.getPlain(BUSY_TOTAL) + elapsed);
    }
  }

  void publish(TimerQueue timers) {
    figures.setRelease(TIMERS, timers.size());
    figures.setRelease(RUNS, timers.runs());
    figures.setRelease(LATENESS_TOTAL, timers.totalLatenessNanos());
    figures.setRelease(LATENESS_MAX, timers.maxLatenessNanos());
  }

  /** Returns for how long the present turn has run, or zero between turns. */
  long busyNanos(long nowNanos) {
    long since = figures.getAcquire(BUSY_SINCE);
    return since == NOT_BUSY ? 0 : Math.max(0, nowNanos - since);
  }

  LoopStats snapshot(long nowNanos, int queuedTasks) {
    long uptime = nowNanos - createdNanos;
    long busy = figures.getAcquire(BUSY_TOTAL) + busyNanos(nowNanos);
    return new LoopStats(
        (int) figures.getAcquire(TIMERS),
        queuedTasks,
        figures.getAcquire(RUNS),
        Duration.ofNanos(figures.getAcquire(LATENESS_TOTAL)),
        Duration.ofNanos(figures.getAcquire(LATENESS_MAX)),
        Duration.ofNanos(Math.min(busy, uptime)),
        Duration.ofNanos(uptime));
  }
}

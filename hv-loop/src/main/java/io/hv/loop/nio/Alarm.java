package io.hv.loop.nio;

import io.hv.loop.driver.Driver;
import java.nio.channels.Selector;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a selector at a deadline, since its own timeout counts whole milliseconds. One daemon
 * thread serves every loop.
 *
 * <p>It stays set when the deadline moves later, so a busy loop pays one volatile read in a turn.
 */
final class Alarm implements Runnable {
  private static final ScheduledThreadPoolExecutor CLOCK = newClock();

  private final Selector selector;
  private volatile long armedNanos = Driver.FOREVER;
  private @Nullable Future<?> pending;

  Alarm(Selector selector) {
    this.selector = selector;
  }

  private static ScheduledThreadPoolExecutor newClock() {
    Thread.Builder thread =
        Thread.ofPlatform().name("hv-alarm").daemon().inheritInheritableThreadLocals(false);
    ScheduledThreadPoolExecutor clock = new ScheduledThreadPoolExecutor(1, thread.factory());
    clock.setRemoveOnCancelPolicy(true);
    return clock;
  }

  /** Makes sure of a wake-up by the deadline, or returns false because that has passed. */
  boolean ringBy(long deadlineNanos) {
    if (deadlineNanos >= armedNanos) {
      return true;
    }
    if (deadlineNanos <= System.nanoTime()) {
      return false;
    }
    cancel();
    armedNanos = deadlineNanos;
    pending = CLOCK.schedule(this, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    return true;
  }

  @Override
  public void run() {
    // In this order, a loop that still sees it armed has the wake-up to come.
    armedNanos = Driver.FOREVER;
    selector.wakeup();
  }

  void cancel() {
    if (pending != null) {
      pending.cancel(false);
      pending = null;
    }
  }
}

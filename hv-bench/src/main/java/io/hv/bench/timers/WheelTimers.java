package io.hv.bench.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.TimerTask;
import java.time.Duration;

/** Netty's inexact HashedWheelTimer. The caller only queues; a second thread does the linking. */
final class WheelTimers implements Timers<Timeout> {
  // It takes in 100,000 timers a tick, so the default of 100 ms would leave a growing backlog.
  private final HashedWheelTimer wheel = new HashedWheelTimer(5, MILLISECONDS, 16_384);
  private final TimerTask never = _ -> Pending.NEVER.run();

  @Override
  public void execute(Runnable task) {
    task.run();
  }

  @Override
  public Timeout after(Duration delay, Runnable task) {
    // The shared task is adapted once, so that the wheel is not charged for a wrapper.
    TimerTask adapted = task.equals(Pending.NEVER) ? never : _ -> task.run();
    return wheel.newTimeout(adapted, delay.toNanos(), NANOSECONDS);
  }

  @Override
  public boolean cancel(Timeout timer) {
    return timer.cancel();
  }

  @Override
  public void settle() {
    awaitTimer();
  }
}

package io.hv.bench.timers;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Netty's loops and the JDK's two schedulers, which share an interface. */
record ExecutorTimers(ScheduledExecutorService executor) implements Timers<Future<?>> {
  static ExecutorTimers threadPool() {
    ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1);
    executor.setRemoveOnCancelPolicy(true);
    return new ExecutorTimers(executor);
  }

  @Override
  public void execute(Runnable task) {
    executor.execute(task);
  }

  @Override
  public Future<?> after(Duration delay, Runnable task) {
    return executor.schedule(task, delay.toNanos(), NANOSECONDS);
  }

  @Override
  public boolean cancel(Future<?> timer) {
    return timer.cancel(false);
  }

  @Override
  public void settle() {
    if (executor instanceof ForkJoinPool) {
      awaitTimer();
    }
  }
}

package io.hv.bench.timers;

import io.hv.loop.EventLoop;
import io.hv.time.TimeStamp;
import io.hv.timer.Timer;
import java.time.Duration;
import java.util.function.Consumer;

/** hv, through its loop. */
record HvTimers(EventLoop loop) implements Timers<Timer> {
  static HvTimers start(Duration spin) {
    return new HvTimers(EventLoop.builder().spin(spin).start());
  }

  @Override
  public void execute(Runnable task) {
    loop.execute(task);
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    return loop.runAfter(delay, task);
  }

  @Override
  public boolean cancel(Timer timer) {
    return timer.cancel();
  }

  @Override
  public Timer pushBack(Timer timer, Duration delay, Runnable task) {
    timer.reset(delay);
    return timer;
  }

  @Override
  public Consumer<Runnable> at(long deadlineNanos) {
    TimeStamp stamp = loop.now().plus(Duration.ofNanos(deadlineNanos - System.nanoTime()));
    return task -> loop.runAt(stamp, task);
  }
}

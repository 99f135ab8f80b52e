package io.hv.loop;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.hv.timer.Timer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One task of a {@link LoopExecutor}, and its future. */
final class ExecutorTask<V> extends FutureTask<V> implements RunnableScheduledFuture<V> {
  /** About 146 years: as good as never, and sums of it do not overflow. */
  private static final long LONGEST_NANOS = Long.MAX_VALUE / 2;

  private final EventLoop loop;
  private final LoopExecutor executor;
  private final @Nullable Runnable command;

  /** Lends this the ways of the loop's futures: guarded waits, and an end when the loop ends. */
  private final CompletableFuture<Void> finished;

  private long periodNanos;
  private boolean fixedRate;
  private volatile long dueNanos;
  private volatile @Nullable Timer timer;

  /** The command, if there is one, is what the user gave to {@code execute}. */
  ExecutorTask(
      EventLoop loop, LoopExecutor executor, @Nullable Runnable command, Callable<V> work) {
    super(work);
    this.loop = loop;
    this.executor = executor;
    this.command = command;
    finished = loop.newFuture();
    finished.whenComplete((_, _) -> cancel(false));
  }

  void repeatEvery(long periodNanos, boolean fixedRate) {
    this.periodNanos = Math.min(periodNanos, LONGEST_NANOS);
    this.fixedRate = fixedRate;
  }

  void startNow() {
    loop.execute(() -> executor.run(this));
  }

  ExecutorTask<V> startAfter(long delayNanos) {
    armFor(loop.nanoTime() + Math.clamp(delayNanos, 0, LONGEST_NANOS));
    return this;
  }

  private void armFor(long deadlineNanos) {
    dueNanos = deadlineNanos;
    timer = loop.runAfter(Duration.ofNanos(getDelay(NANOSECONDS)), () -> executor.run(this));
    if (isDone()) {
      disarm();
    }
  }

  private void disarm() {
    Timer armed = timer;
    if (armed != null) {
      armed.cancel();
    }
  }

  /**
   * Makes the loop let go of it, and of the future that {@code submit} has made to go inside it.
   */
  void refuse() {
    cancel(false);
    if (command instanceof ExecutorTask<?> submitted) {
      submitted.cancel(false);
    }
  }

  /** Stops it from starting, and returns what the user would run in its place. */
  Runnable withdraw() {
    disarm();
    if (command == null) {
      return this;
    }
    finished.complete(null);
    return command;
  }

  @Override
  public void run() {
    if (!isPeriodic()) {
      super.run();
    } else if (runAndReset() && !executor.isShutdown()) {
      try {
        armFor((fixedRate ? dueNanos : loop.nanoTime()) + periodNanos);
      } catch (RejectedExecutionException closed) {
        cancel(false);
      }
    } else {
      cancel(false);
    }
  }

  /** Never interrupts: the thread is the loop's, and other callbacks would pay for it. */
  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return super.cancel(false);
  }

  @Override
  protected void done() {
    disarm();
    executor.forget(List.of(this));
    finished.complete(null);
  }

  @Override
  public V get() throws InterruptedException, ExecutionException {
    try {
      if (!isDone()) {
        finished.get();
      }
    } catch (ExecutionException loopHasEnded) {
      cancel(false);
    }
    return super.get();
  }

  @Override
  public V get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      if (!isDone()) {
        finished.get(timeout, unit);
      }
    } catch (ExecutionException loopHasEnded) {
      cancel(false);
    }
    return super.get();
  }

  @Override
  public boolean isPeriodic() {
    return periodNanos > 0;
  }

  @Override
  public long getDelay(TimeUnit unit) {
    return unit.convert(dueNanos - loop.nanoTime(), NANOSECONDS);
  }

  @Override
  public int compareTo(Delayed other) {
    return other instanceof ExecutorTask<?> task
        ? Long.signum(dueNanos - task.dueNanos)
        : Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
  }
}

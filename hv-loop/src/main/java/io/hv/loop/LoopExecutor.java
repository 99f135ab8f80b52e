package io.hv.loop;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A loop seen as a {@link ScheduledExecutorService}, with a life of its own. As in the JDK's, a
 * shutdown lets delayed tasks run and cancels periodic ones.
 */
final class LoopExecutor extends AbstractExecutorService implements ScheduledExecutorService {
  private final EventLoop loop;
  private final CompletableFuture<Void> loopEnded;
  private final CompletableFuture<Void> terminated;

  /** Tasks that were accepted and may still run. Also the lock for the two fields below. */
  private final Set<ExecutorTask<?>> waiting = new LinkedHashSet<>();

  private boolean running;
  private boolean shutdown;

  LoopExecutor(EventLoop loop, CompletableFuture<Void> loopEnded) {
    this.loop = loop;
    this.loopEnded = loopEnded;
    terminated = loop.core().newShutdownFuture();
  }

  @Override
  public void execute(Runnable command) {
    Objects.requireNonNull(command, "command");
    Runnable reported =
        () -> {
          try {
            command.run();
          } catch (Throwable error) {
            loop.core().report(error);
          }
        };
    accept(new ExecutorTask<>(loop, this, command, Executors.callable(reported))).startNow();
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Callable<T> work) {
    return new ExecutorTask<>(loop, this, null, work);
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Runnable work, T value) {
    return newTaskFor(Executors.callable(work, value));
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
    return schedule(Executors.callable(command), delay, unit);
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> work, long delay, TimeUnit unit) {
    long delayNanos = unit.toNanos(delay);
    return accept(new ExecutorTask<>(loop, this, null, work)).startAfter(delayNanos);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable command, long initialDelay, long period, TimeUnit unit) {
    return repeat(command, unit.toNanos(initialDelay), unit.toNanos(period), true);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable command, long initialDelay, long delay, TimeUnit unit) {
    return repeat(command, unit.toNanos(initialDelay), unit.toNanos(delay), false);
  }

  private ScheduledFuture<?> repeat(
      Runnable command, long firstNanos, long periodNanos, boolean fixedRate) {
    if (periodNanos <= 0) {
      throw new IllegalArgumentException("a period must be positive, not " + periodNanos + " ns");
    }
    ExecutorTask<?> task = new ExecutorTask<>(loop, this, null, Executors.callable(command));
    task.repeatEvery(periodNanos, fixedRate);
    return accept(task).startAfter(firstNanos);
  }

  private <V> ExecutorTask<V> accept(ExecutorTask<V> task) {
    synchronized (waiting) {
      if (!isShutdown()) {
        waiting.add(task);
        return task;
      }
    }
    task.refuse();
    throw new RejectedExecutionException("this executor on " + loop + " has been shut down");
  }

  /** Runs a task whose time has come, unless {@link #shutdownNow} has taken it. */
  void run(ExecutorTask<?> task) {
    synchronized (waiting) {
      if (!waiting.contains(task)) {
        return;
      }
      running = true;
      if (!task.isPeriodic()) {
        waiting.remove(task);
      }
    }
    task.run();
    synchronized (waiting) {
      running = false;
    }
    forget(task.isDone() ? List.of(task) : List.of());
  }

  void forget(List<ExecutorTask<?>> finished) {
    boolean done;
    synchronized (waiting) {
      finished.forEach(waiting::remove);
      done = isDrained();
    }
    if (done) {
      terminated.complete(null);
    }
  }

  private boolean isDrained() {
    synchronized (waiting) {
      return shutdown && !running && waiting.isEmpty();
    }
  }

  @Override
  public void shutdown() {
    List<ExecutorTask<?>> periodic;
    synchronized (waiting) {
      shutdown = true;
      periodic = waiting.stream().filter(ExecutorTask::isPeriodic).toList();
    }
    periodic.forEach(task -> task.cancel(false));
    forget(periodic);
  }

  @Override
  public List<Runnable> shutdownNow() {
    List<ExecutorTask<?>> taken;
    synchronized (waiting) {
      shutdown = true;
      taken = List.copyOf(waiting);
      waiting.clear();
    }
    List<Runnable> unstarted = new ArrayList<>();
    taken.forEach(task -> unstarted.add(task.withdraw()));
    forget(List.of());
    return unstarted;
  }

  @Override
  public boolean isShutdown() {
    synchronized (waiting) {
      return shutdown || loopEnded.isDone();
    }
  }

  @Override
  public boolean isTerminated() {
    return isDrained() || loopEnded.isDone();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    if (isTerminated()) {
      return true;
    }
    CompletableFuture<Void> either = terminated.runAfterEither(loopEnded, () -> {});
    try {
      either.get(unit.toNanos(timeout), NANOSECONDS);
      return true;
    } catch (TimeoutException | ExecutionException notYet) {
      return false;
    }
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    try {
      return invokeAny(tasks, Long.MAX_VALUE, NANOSECONDS);
    } catch (TimeoutException afterCenturies) {
      throw new ExecutionException(afterCenturies);
    }
  }

  /** Tries one task after another, as the loop would. The inherited wait is no simulated one. */
  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    LoopFuture.refuseToBlockALoop();
    long deadline = loop.nanoTime() + Math.max(0, unit.toNanos(timeout));
    ExecutionException last = null;
    for (Callable<T> task : List.copyOf(tasks)) {
      Future<T> attempt = submit(task);
      try {
        return attempt.get(deadline - loop.nanoTime(), NANOSECONDS);
      } catch (ExecutionException failed) {
        last = failed;
      } catch (CancellationException loopHasEnded) {
        throw new ExecutionException(loopHasEnded);
      } finally {
        attempt.cancel(false);
      }
    }
    if (last == null) {
      throw new IllegalArgumentException("invokeAny needs at least one task");
    }
    throw last;
  }
}

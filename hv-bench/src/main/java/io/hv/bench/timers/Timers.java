package io.hv.bench.timers;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * What the workloads need of a contender. {@code execute} runs a task on the contender's thread,
 * where timers are set and cancelled. A JVM uses one implementation, so the calls are inlined.
 *
 * @param <T> the contender's own handle, so that nothing is wrapped
 */
interface Timers<T> extends Executor {
  T after(Duration delay, Runnable task);

  /** Returns whether the timer was pending. */
  boolean cancel(T timer);

  default T pushBack(T timer, Duration delay, Runnable task) {
    cancel(timer);
    return after(delay, task);
  }

  /** A way to set many timers for one instant, as exactly as the contender allows. */
  default Consumer<Runnable> at(long deadlineNanos) {
    return task -> after(Duration.ofNanos(deadlineNanos - System.nanoTime()), task);
  }

  /** Waits for work that the calls so far have left to another thread. */
  default void settle() {}

  /** Runs a task on the contender's thread and waits for it. */
  default void call(Runnable task) {
    CompletableFuture.runAsync(task, this).join();
  }

  /** Waits for a timer that is set now, behind all the earlier ones. */
  default void awaitTimer() {
    CompletableFuture<Boolean> fired = new CompletableFuture<>();
    after(Duration.ofNanos(1), () -> fired.complete(true));
    fired.join();
  }
}

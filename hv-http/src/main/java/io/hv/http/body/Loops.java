package io.hv.http.body;

import io.hv.http.Request;
import io.hv.loop.EventLoop;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Does things on a loop if there is one. Bodies and replies are also used where there is none, in
 * tests and on threads that may block, and there the work is done in place.
 */
public final class Loops {
  private static final ScopedValue<@Nullable EventLoop> SERVED = ScopedValue.newInstance();

  private Loops() {}

  public static @Nullable EventLoop current() {
    return EventLoop.current().orElse(null);
  }

  /** Returns the loop that received a request, or for one made by hand, the caller's. */
  public static @Nullable EventLoop of(Request request) {
    return request.exchange().isPresent() ? request.loop() : current();
  }

  /** Returns the loop that the calling thread is, or that it is {@link #workingFor}. */
  public static @Nullable EventLoop nearest() {
    EventLoop own = current();
    return own == null && SERVED.isBound() ? SERVED.get() : own;
  }

  public static ScopedValue.Carrier workingFor(@Nullable EventLoop loop) {
    return ScopedValue.where(SERVED, loop);
  }

  public static <T extends @Nullable Object> CompletableFuture<T> newFuture(
      @Nullable EventLoop loop) {
    return loop == null ? new CompletableFuture<>() : loop.newFuture();
  }

  /**
   * Runs a task on the loop. One that has closed took its connections along, so it does nothing.
   */
  public static void run(@Nullable EventLoop loop, Runnable task) {
    tryRun(loop, task);
  }

  /** Like {@link #run}, and returns false if the loop has closed. */
  public static boolean tryRun(@Nullable EventLoop loop, Runnable task) {
    if (loop == null || loop.isInLoopThread()) {
      task.run();
      return true;
    }
    return tryQueue(loop, task);
  }

  /** Like {@link #run}, but never in place. */
  public static void queue(EventLoop loop, Runnable task) {
    tryQueue(loop, task);
  }

  /** Like {@link #queue}, but in place if the loop has closed, for a task that must not be lost. */
  public static void queueOrRun(EventLoop loop, Runnable task) {
    if (!tryQueue(loop, task)) {
      task.run();
    }
  }

  private static boolean tryQueue(EventLoop loop, Runnable task) {
    try {
      loop.queueInLoop(task);
      return true;
    } catch (RejectedExecutionException closed) {
      return false;
    }
  }

  /** Passes a failure to the loop's error handler, which hears of whatever a task throws. */
  public static void report(EventLoop loop, Throwable failure) {
    queue(loop, () -> Loops.<RuntimeException>rethrow(failure));
  }

  @SuppressWarnings("unchecked") // The error handler is to get the failure itself, not a wrapper.
  private static <T extends Throwable> void rethrow(Throwable failure) throws T {
    throw (T) failure;
  }

  /** Does work that blocks. When the loop has closed, that too is done in place. */
  public static <T> CompletableFuture<T> offload(@Nullable EventLoop loop, Callable<T> work) {
    try {
      return loop == null ? inPlace(work) : loop.offload(work);
    } catch (RejectedExecutionException closed) {
      return inPlace(work);
    }
  }

  private static <T> CompletableFuture<T> inPlace(Callable<T> work) {
    try {
      return CompletableFuture.completedFuture(work.call());
    } catch (Throwable e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Returns what a stage was failed with, without the wrapper that later stages add. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}

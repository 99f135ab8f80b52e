package io.hv.loop.driver;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What hv-net and hv-sim need of a loop beyond its public API. */
public interface LoopCore {
  /** Returns the loop's driver. Any thread. */
  Driver driver();

  /** Queues a task, or returns false if the loop has closed. Any thread. */
  boolean offer(Runnable task);

  /** Runs a step now if on the loop, else queues it; returns false if the loop has closed. */
  boolean tryInLoop(Runnable step);

  /** Gives a callback's throw to the loop's error handler. On the loop. */
  void report(Throwable error);

  /**
   * Runs a step when the present phase of the turn ends, before the loop sleeps or closes. On the
   * loop. Unlike a task it is never refused and never waits behind other threads' work.
   */
  void defer(Runnable step);

  /**
   * Returns the loop's one value of a type, made on first use and closed on the loop as it ends,
   * while the driver is still open. On the loop.
   */
  <T extends AutoCloseable> T local(Class<T> type, Supplier<T> factory);

  /**
   * Returns a future like {@code newFuture}'s that the loop's end does not fail, for the outcome of
   * a shutdown. Any thread.
   */
  CompletableFuture<Void> newShutdownFuture();

  /**
   * Waits as a {@code close} method does: not on a loop, which must not block, and not for a loop
   * that nobody has begun to run. Any thread.
   */
  void awaitShutdown(CompletableFuture<Void> shutdown);

  /** Returns how many futures the loop's end would fail. On the loop, or between its turns. */
  int unfinishedFutures();

  /**
   * Runs one turn, ending with a poll, and makes the calling thread the loop's for that time. This
   * is how a simulation runs its loops.
   *
   * @return false once the loop has ended and closed its driver
   */
  boolean turn();
}

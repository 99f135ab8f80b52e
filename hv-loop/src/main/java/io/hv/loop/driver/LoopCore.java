package io.hv.loop.driver;

import java.util.function.Supplier;

/** What hv-net and hv-sim need of a loop beyond its public API. */
public interface LoopCore {
  /** Returns the loop's driver. Any thread. */
  Driver driver();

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
   * Runs one turn, ending with a poll, and makes the calling thread the loop's for that time. This
   * is how a simulation runs its loops.
   *
   * @return false once the loop has ended and closed its driver
   */
  boolean turn();
}

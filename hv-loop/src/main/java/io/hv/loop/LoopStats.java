package io.hv.loop;

import java.time.Duration;

/**
 * A snapshot of one loop. The totals run from the loop's creation, so two snapshots give those of
 * an interval.
 *
 * @param pendingTimers timers that will run
 * @param queuedTasks tasks that wait for their turn
 * @param timerRuns how many times a timer has run
 * @param totalLateness the time from deadline to start, summed over those runs
 * @param maxLateness the longest such time since the loop was created
 * @param busy the time spent in callbacks and their bookkeeping, as opposed to waiting or spinning
 * @param elapsed the time that the totals cover
 */
public record LoopStats(
    int pendingTimers,
    int queuedTasks,
    long timerRuns,
    Duration totalLateness,
    Duration maxLateness,
    Duration busy,
    Duration elapsed) {

  /** Returns the busy part of the elapsed time, from 0 to 1. */
  public double busyShare() {
    return elapsed.isZero() ? 0 : Math.clamp((double) busy.toNanos() / elapsed.toNanos(), 0, 1);
  }
}

package io.hv.loop;

import java.time.Duration;

/**
 * A snapshot of one loop. The totals run from the loop's creation; {@link #since} gives those of an
 * interval.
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

  /** Returns how late a timer started on average, or zero if none ran. */
  public Duration meanLateness() {
    return timerRuns == 0 ? Duration.ZERO : totalLateness.dividedBy(timerRuns);
  }

  /** Returns the busy part of the elapsed time, from 0 to 1. */
  public double busyShare() {
    return elapsed.isZero() ? 0 : Math.clamp((double) busy.toNanos() / elapsed.toNanos(), 0, 1);
  }

  /** Returns this snapshot with the totals of an earlier one, of the same loop, taken off. */
  public LoopStats since(LoopStats earlier) {
    return new LoopStats(
        pendingTimers,
        queuedTasks,
        timerRuns - earlier.timerRuns,
        totalLateness.minus(earlier.totalLateness),
        maxLateness,
        busy.minus(earlier.busy),
        elapsed.minus(earlier.elapsed));
  }
}

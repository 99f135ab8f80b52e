package io.hv.loop;

/**
 * How much earlier than a deadline to ask the kernel for a wake-up, since waking takes time: tens
 * of microseconds in a virtual machine. It belongs to the loop's thread.
 *
 * <p>It tracks the lower quartile of the delays seen. So three wake-ups in four still come after
 * the deadline, only sooner, and the fourth leaves a few microseconds to wait out awake.
 */
final class HeadStart {
  private static final long STEP_NANOS = 1_000;
  private static final long MAX_NANOS = 200_000;

  private long nanos;

  /** Returns the head start for a wait, of which at least three quarters are slept. */
  long of(long waitNanos) {
    return Math.min(nanos, waitNanos / 4);
  }

  /** Takes in how long after the time that it asked for the loop was running again. */
  void observe(long delayNanos) {
    long step = delayNanos > nanos ? STEP_NANOS : -3 * STEP_NANOS;
    nanos = Math.clamp(nanos + step, 0, MAX_NANOS);
  }
}

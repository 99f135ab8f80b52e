package io.hv.timer;

/**
 * What a repeating timer does about the runs that it missed during a stall.
 *
 * <p>For a period of 100 ms and a thread that is busy until 350:
 *
 * <pre>
 *         0    100   200   300   400   500   600
 *         |--- stalled -------|
 * SKIP                        x  x     x     x
 * BURST                     xxx  x     x     x
 * DELAY                       x     x     x
 * </pre>
 */
public enum Late {
  /** Runs once, then returns to the original phase. The default. */
  SKIP,

  /** Makes up every missed run at once, and keeps the original phase. */
  BURST,

  /**
   * Runs once, and counts the next period from that run. A run that is late by less than both 5 ms
   * and the period is no stall, so ordinary jitter does not add up to drift. A calendar has no
   * phase to move: for cron this is the same as {@link #SKIP}.
   */
  DELAY
}

package io.hv.http.storm;

/** What can go wrong. A storm has a random few, since some faults hide the work of others. */
enum Fault {
  SPLIT_READS(false),
  SMALL_BUFFERS(false),
  STALLS(false),
  CLOCK_STEPS(false),
  /** Work seems to take long, so connections that move bytes in bulk wait in line. */
  LONG_TURNS(false),
  RESETS(true),
  PARTITIONS(true),
  THROWS(true),
  /** The program closes, aborts or cancels in the middle. */
  HANG_UPS(true),
  /** Timeouts, queues and limits are small enough to be met. */
  TIGHT_LIMITS(true),
  TIGHT_BUDGET(true),
  SHUTDOWNS(true),
  /** A loop ends under its servers and clients. */
  LOOP_ENDS(true);

  /** Whether it is an excuse for work that is not done. */
  final boolean harmful;

  Fault(boolean harmful) {
    this.harmful = harmful;
  }
}

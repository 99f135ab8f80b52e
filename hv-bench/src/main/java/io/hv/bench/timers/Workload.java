package io.hv.bench.timers;

import java.time.Duration;

/** Work that has been set up on a contender, and can be measured again and again. */
@FunctionalInterface
interface Workload {
  double[] round(Duration length);
}

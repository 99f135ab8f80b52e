package io.hv.bench.timers;

import io.hv.bench.harness.Child;
import java.time.Duration;

/** Times work that is done in batches. */
final class Batches {
  private Batches() {}

  /**
   * Nanoseconds and bytes allocated for each operation.
   *
   * @param settle waits for whatever the batches have left undone
   */
  static double[] time(Duration length, int size, Runnable batch, Runnable settle) {
    long allocated = Child.allocated();
    long start = System.nanoTime();
    double done = repeat(length, size, batch);
    settle.run();
    return new double[] {
      (System.nanoTime() - start) / done, Math.rint((Child.allocated() - allocated) / done)
    };
  }

  /** Returns the number of operations. */
  static double repeat(Duration length, int size, Runnable batch) {
    long start = System.nanoTime();
    double done = 0;
    do {
      batch.run();
      done += size;
    } while (System.nanoTime() - start < length.toNanos());
    return done;
  }
}

package io.hv.endurance;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Fails a run with a sentence that says what was wrong. */
final class Check {
  /** Nothing takes this long unless it is stuck, however busy the machine. */
  static final Duration STUCK = Duration.ofSeconds(60);

  private Check() {}

  static void that(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }

  static void equal(Object expected, Object actual) {
    that(expected.equals(actual), "expected " + expected + ", but got " + actual);
  }

  static void eventually(Callable<Boolean> holds, String otherwise) throws Exception {
    long start = System.nanoTime();
    for (long pause = 5; !holds.call(); pause = Math.min(2 * pause, 500)) {
      that(System.nanoTime() - start < STUCK.toNanos(), otherwise);
      Thread.sleep(pause);
    }
  }
}

package io.hv.stress;

import java.util.concurrent.ThreadLocalRandom;

/** Moves one side of a race about in time. */
final class Dither {
  private Dither() {}

  /** Waits a random time, mostly a short one, to land on every point of the loop's turn. */
  static void upTo(int longestNanos) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long end = System.nanoTime() + (random.nextInt(longestNanos) >> random.nextInt(8));
    while (System.nanoTime() - end < 0) {
      Thread.onSpinWait();
    }
  }
}

package io.hv.bench.timers;

import java.util.concurrent.CompletableFuture;

/** A task that does almost nothing, and notes the time of its last run. One thread runs it. */
final class Countdown implements Runnable {
  private final CompletableFuture<Long> end = new CompletableFuture<>();
  private int left;

  Countdown(int runs) {
    left = runs;
  }

  @Override
  public void run() {
    if (--left == 0) {
      end.complete(System.nanoTime());
    }
  }

  boolean isDone() {
    return end.isDone();
  }

  long awaitEndNanos() {
    return end.join();
  }
}

package io.hv.bench.timers;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** Tasks that come from another thread. */
final class Tasks {
  // Bounds the backlog of a loop that is slower than its producer.
  private static final int BURST = 250_000;
  private static final long PAUSE_NANOS = 200_000;

  private Tasks() {}

  /** Nanoseconds and bytes for each task, from the first submission of a burst to its last run. */
  static double[] flood(Executor loop, Duration length) {
    return Batches.time(length, BURST, () -> burst(loop), () -> {});
  }

  /** Microseconds from submission to run, when the loop has had nothing to do for 200 us. */
  static Workload wake(Executor loop) {
    wake(loop, PAUSE_NANOS / 20, Duration.ofMillis(500)); // Makes the path hot sooner.
    return length -> wake(loop, PAUSE_NANOS, length);
  }

  private static double[] wake(Executor loop, long pauseNanos, Duration length) {
    LongStream.Builder samples = LongStream.builder();
    AtomicLong ranAt = new AtomicLong();
    Runnable task = () -> ranAt.set(System.nanoTime());
    long start = System.nanoTime();
    do {
      long previous = ranAt.get();
      long sent = System.nanoTime();
      loop.execute(task);
      // Busy waits, since parking would let the kernel run the loop on this thread's core.
      while (ranAt.get() == previous || System.nanoTime() - ranAt.get() < pauseNanos) {
        Thread.onSpinWait();
      }
      samples.add(ranAt.get() - sent);
    } while (System.nanoTime() - start < length.toNanos());
    return Lateness.percentiles(samples.build());
  }

  private static void burst(Executor loop) {
    Countdown task = new Countdown(BURST);
    for (int i = 0; i < BURST; i++) {
      loop.execute(task);
    }
    task.awaitEndNanos();
  }
}

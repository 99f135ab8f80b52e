package io.hv.bench.timers;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** A million timers that are added and then fire. A round takes as long as that takes. */
final class Million {
  static final int COUNT = 1_000_000;

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final Duration FIRING_WINDOW = Duration.ofMillis(10);
  private static final int BATCH = 1_000;
  private static final long PROBE_GAP_NANOS = 50_000;

  private final Timers<?> timers;
  private final long loopThread;
  // The time allowed for adding. It grows, and the round starts again, if that was too little.
  private long leadNanos = Duration.ofMillis(500).toNanos();

  Million(Timers<?> timers) {
    this.timers = timers;
    loopThread =
        CompletableFuture.supplyAsync(() -> Thread.currentThread().threadId(), timers).join();
  }

  /**
   * Nanoseconds to fire each timer. They fall due in random order within 10 ms, and the loop is
   * held until all are due, so that cascading and sorting are inside the measurement.
   */
  double[] fire() {
    while (true) {
      System.gc();
      Countdown task = new Countdown(COUNT);
      long first = System.nanoTime() + leadNanos;
      long last = first + FIRING_WINDOW.toNanos();
      CompletableFuture<Boolean> inTime =
          CompletableFuture.supplyAsync(
              () -> {
                add(scattered(first, FIRING_WINDOW), task, COUNT);
                boolean early = System.nanoTime() - first < 0;
                while (System.nanoTime() - last < 0) {
                  LockSupport.parkNanos(last - System.nanoTime());
                }
                return early;
              },
              timers);
      long end = task.awaitEndNanos();
      if (inTime.join()) {
        return new double[] {(double) (end - last) / COUNT};
      }
      leadNanos += leadNanos / 2;
    }
  }

  /** The longest turn, in milliseconds, when the deadlines are scattered over a window. */
  double[] longestTurn(Duration window) {
    return longestTurn(first -> scattered(first, window));
  }

  /** The same when all have one deadline. */
  double[] longestTurnOnOneDeadline() {
    return longestTurn(timers::at);
  }

  private double[] longestTurn(LongFunction<Consumer<Runnable>> deadlines) {
    while (true) {
      System.gc();
      Countdown task = new Countdown(COUNT);
      long first = System.nanoTime() + leadNanos;
      Consumer<Runnable> adder = deadlines.apply(first);
      long longest = 0;
      for (int added = 0; added < COUNT; added += BATCH) {
        longest = Math.max(longest, probe(() -> add(adder, task, BATCH)));
      }
      boolean inTime = System.nanoTime() - first < 0;
      while (!task.isDone()) {
        LockSupport.parkNanos(PROBE_GAP_NANOS);
        longest = Math.max(longest, probe(() -> {}));
      }
      if (inTime) {
        return new double[] {longest / 1e6};
      }
      leadNanos += leadNanos / 2;
    }
  }

  /**
   * How long the loop takes to get through a task from outside. It is read off the CPU clock of the
   * loop's thread, which stands still during collector pauses and while another process runs.
   */
  private long probe(Runnable task) {
    long before = THREADS.getThreadCpuTime(loopThread);
    return CompletableFuture.supplyAsync(
            () -> {
              task.run();
              return THREADS.getCurrentThreadCpuTime() - before;
            },
            timers)
        .join();
  }

  private Consumer<Runnable> scattered(long first, Duration window) {
    SplittableRandom random = new SplittableRandom(1);
    long width = window.toNanos();
    return task ->
        timers.after(Duration.ofNanos(first + random.nextLong(width) - System.nanoTime()), task);
  }

  private static void add(Consumer<Runnable> adder, Runnable task, int count) {
    for (int i = 0; i < count; i++) {
      adder.accept(task);
    }
  }
}

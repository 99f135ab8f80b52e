package io.hv.bench.timers;

import io.hv.loop.EventLoop;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * A chain of timers, each set by the one before, on a loop that sleeps in between unless it has a
 * load.
 */
public final class Lateness implements Runnable {
  private final SplittableRandom random = new SplittableRandom(1);
  private final LongStream.Builder samples = LongStream.builder();
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private final Timers<?> timers;
  private final long longestNanos;
  private final long end;
  private long due;

  private Lateness(Timers<?> timers, Duration longest, Duration length) {
    this.timers = timers;
    longestNanos = longest.toNanos();
    end = System.nanoTime() + length.toNanos();
  }

  /** The median and 99th percentile, in microseconds, for delays of 0.2 to 2 ms. */
  static Workload on(Timers<?> timers) {
    Function<Duration, double[]> round = warmed(timers);
    // Twice the length, to give the 99th percentile about ten samples by default.
    return length -> round.apply(length.multipliedBy(2));
  }

  /** The same on a server's loop, for just the length that is asked. */
  public static Function<Duration, double[]> on(EventLoop loop) {
    return warmed(new HvTimers(loop));
  }

  /** The same on the loop of a Netty server. */
  public static Function<Duration, double[]> on(ScheduledExecutorService loop) {
    return warmed(new ExecutorTimers(loop));
  }

  private static Function<Duration, double[]> warmed(Timers<?> timers) {
    // At a thousand timers a second, the path would take long to become hot.
    new Lateness(timers, Duration.ofNanos(30_000), Duration.ofMillis(700)).measure();
    return length -> new Lateness(timers, Duration.ofMillis(2), length).measure();
  }

  /** The median and 99th percentile in microseconds, of samples in nanoseconds. */
  public static double[] percentiles(LongStream nanos) {
    long[] sorted = nanos.sorted().toArray();
    if (sorted[0] < 0) {
      throw new IllegalStateException("a timer ran " + -sorted[0] + " ns early");
    }
    return new double[] {sorted[sorted.length / 2] / 1e3, sorted[sorted.length * 99 / 100] / 1e3};
  }

  private double[] measure() {
    timers.execute(this::arm);
    done.join();
    return percentiles(samples.build());
  }

  private void arm() {
    Duration delay = Duration.ofNanos(random.nextLong(longestNanos / 10, longestNanos));
    due = System.nanoTime() + delay.toNanos();
    timers.after(delay, this);
  }

  @Override
  public void run() {
    long now = System.nanoTime();
    samples.add(now - due);
    if (now - end < 0) {
      arm();
    } else {
      done.complete(true);
    }
  }
}

package io.hv.bench.timers;

import io.hv.bench.harness.Child;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A population of timers, due in 30 to 60 minutes, and the work of keeping it. */
final class Pending<T> {
  static final Runnable NEVER =
      () -> {
        System.err.println("a timer that is due in half an hour or more has fired");
        System.exit(1);
      };

  private static final Duration LONGEST = Duration.ofHours(1);
  private static final int DELAYS = 1024;
  // Between batches the contender's loop turns, so what it has put off is paid for too.
  private static final int BATCH = 50_000;

  private final SplittableRandom random = new SplittableRandom(1);
  private final Duration[] delays =
      random
          .longs(DELAYS, LONGEST.toNanos() / 2, LONGEST.toNanos())
          .mapToObj(Duration::ofNanos)
          .toArray(Duration[]::new);
  private final Timers<T> timers;
  private final List<T> handles;
  private final int count;

  private Pending(Timers<T> timers, int count) {
    this.timers = timers;
    this.count = count;
    handles = new ArrayList<>(count);
  }

  static <T> Pending<T> of(Timers<T> timers, int count) {
    Pending<T> pending = new Pending<>(timers, count);
    pending.fill();
    System.gc(); // Long-lived timers are in the old generation.
    return pending;
  }

  /** Bytes for each timer. The task is shared, and the list of handles is not counted. */
  static <T> double[] heap(Timers<T> timers, int count) {
    Pending<T> pending = new Pending<>(timers, count);
    timers.call(() -> timers.cancel(timers.after(LONGEST, NEVER)));
    long before = Child.liveHeap();
    try {
      pending.fill();
      return new double[] {(double) (Child.liveHeap() - before) / count};
    } finally {
      Reference.reachabilityFence(pending);
    }
  }

  /** Nanoseconds and bytes to cancel a random timer and add one with a random delay. */
  double[] cancelAndAdd(Duration length) {
    return time(length, this::cancelAndAddBatch);
  }

  /**
   * Nanoseconds and bytes to move a random timer to the back, as traffic does to an idle timeout.
   */
  double[] pushBack(Duration length) {
    return time(length, this::pushBackBatch);
  }

  private void fill() {
    timers.call(
        () -> {
          while (handles.size() < count) {
            handles.add(timers.after(delays[random.nextInt(DELAYS)], NEVER));
          }
        });
    timers.settle();
  }

  private void cancelAndAddBatch() {
    for (int i = 0; i < BATCH; i++) {
      long bits = random.nextLong();
      int victim = victim(bits);
      if (!timers.cancel(handles.get(victim))) {
        throw new IllegalStateException("a pending timer could not be cancelled");
      }
      handles.set(victim, timers.after(delays[(int) bits & (DELAYS - 1)], NEVER));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A handle that lives on need not be stored again.
  private void pushBackBatch() {
    for (int i = 0; i < BATCH; i++) {
      int victim = victim(random.nextLong());
      T timer = handles.get(victim);
      T moved = timers.pushBack(timer, LONGEST, NEVER);
      if (moved != timer) {
        handles.set(victim, moved);
      }
    }
  }

  /** Scales the high bits into range, without the division that would show in the figure. */
  private int victim(long bits) {
    return (int) (((bits >>> 32) * count) >>> 32);
  }

  private double[] time(Duration length, Runnable batch) {
    return Batches.time(length, BATCH, () -> timers.call(batch), timers::settle);
  }
}

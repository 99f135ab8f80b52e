package io.hv.loop;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * Logs, once for each stall, the stack of a loop that has been held for over a second. One daemon
 * thread watches all loops, for as long as there are any.
 */
final class Watchdog {
  private static final long LIMIT_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long PAUSE_NANOS = LIMIT_NANOS / 10;

  private static final List<Watchdog> watched = new ArrayList<>();
  private static boolean patrolling;

  private final String name;
  private final Meter meter;
  private final Thread thread = Thread.currentThread();
  private long reportedTurnNanos;

  private Watchdog(String name, Meter meter) {
    this.name = name;
    this.meter = meter;
  }

  /** Watches the loop that the calling thread is about to run, until {@link #stop}. */
  static Watchdog watch(String name, Meter meter) {
    Watchdog watchdog = new Watchdog(name, meter);
    synchronized (watched) {
      if (!patrolling) {
        Thread.ofPlatform().name("hv-watchdog").daemon().start(Watchdog::patrol);
        patrolling = true;
      }
      watched.add(watchdog);
    }
    return watchdog;
  }

  void stop() {
    synchronized (watched) {
      watched.remove(this);
    }
  }

  private static void patrol() {
    while (true) {
      LockSupport.parkNanos(PAUSE_NANOS);
      List<Watchdog> round;
      synchronized (watched) {
        if (watched.isEmpty()) {
          patrolling = false;
          return;
        }
        round = List.copyOf(watched);
      }
      round.forEach(Watchdog::check);
    }
  }

  private void check() {
    long now = System.nanoTime();
    long busy = meter.busyNanos(now);
    if (busy > LIMIT_NANOS && now - busy != reportedTurnNanos) {
      reportedTurnNanos = now - busy;
      Throwable stack = new Throwable("the stack of thread " + thread.getName());
      stack.setStackTrace(thread.getStackTrace());
      LoggerFactory.getLogger(EventLoop.class)
          .warn(
              "loop {} has been held for over a second; move blocking work to offload()",
              name,
              stack);
    }
  }
}

package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hv.loop.driver.Driver;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * Ends a wait at a deadline, without the 50 us of slack that the kernel adds to a timeout. It is
 * watched edge-triggered and never read.
 *
 * <p>It stays set when the deadline moves later. That costs one early wake-up, where setting it
 * again would cost a system call in every turn.
 */
final class TimerFd {
  /** The clock behind {@link System#nanoTime}. */
  private static final int CLOCK_MONOTONIC = 1;

  private static final int TFD_TIMER_ABSTIME = 1;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final int fd;
  private long armedNanos = Driver.FOREVER;

  TimerFd() throws IOException {
    fd = Errno.check(Libc.timerfdCreate(CLOCK_MONOTONIC));
  }

  int fd() {
    return fd;
  }

  /** Makes sure of an event by the deadline, or returns false because that has passed. */
  boolean fireBy(long deadlineNanos) {
    if (deadlineNanos >= armedNanos) {
      return true;
    }
    // This also keeps out 0, which would disarm it, and negative times, which are EINVAL.
    if (deadlineNanos <= System.nanoTime()) {
      return false;
    }
    // struct itimerspec: an interval, then the expiry, each as seconds and nanoseconds.
    MemorySegment spec = Scratch.get().struct();
    spec.set(JAVA_LONG, 0, 0);
    spec.set(JAVA_LONG, 8, 0);
    spec.set(JAVA_LONG, 16, deadlineNanos / NANOS_PER_SECOND);
    spec.set(JAVA_LONG, 24, deadlineNanos % NANOS_PER_SECOND);
    Errno.require(Libc.timerfdSettime(fd, TFD_TIMER_ABSTIME, spec.address()), "timerfd_settime");
    armedNanos = deadlineNanos;
    return true;
  }

  /** Notes that its event has been taken. */
  void fired() {
    armedNanos = Driver.FOREVER;
  }

  void close() {
    Libc.close(fd);
  }
}

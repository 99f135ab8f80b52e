package io.hv.loop;

import io.hv.loop.driver.Driver;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Decides how a loop waits between turns, and lets other threads end the wait with at most one
 * system call.
 *
 * <p>{@link #wake} is safe from any thread; the rest belongs to the loop's.
 */
final class Sleep {
  private final AtomicBoolean asleep = new AtomicBoolean();
  private final Driver driver;
  private final long spinNanos;
  private final BooleanSupplier hasWork;

  Sleep(Driver driver, long spinNanos, BooleanSupplier hasWork) {
    this.driver = driver;
    this.spinNanos = spinNanos;
    this.hasWork = hasWork;
  }

  /** Polls, waiting no longer than until the next timer is due in {@code waitNanos}. */
  void begin(long nowNanos, long waitNanos, long idleNanos) {
    if (waitNanos <= spinNanos || idleNanos < spinNanos || hasWork.getAsBoolean()) {
      driver.poll(Driver.NO_WAIT);
      return;
    }
    long deadline = nowNanos + (waitNanos - spinNanos);
    boolean never = waitNanos == Long.MAX_VALUE || deadline < nowNanos;
    // The flag goes up before the last look, so a submitter that the look misses sees the flag.
    asleep.set(true);
    driver.poll(hasWork.getAsBoolean() ? Driver.NO_WAIT : never ? Driver.FOREVER : deadline);
  }

  void end() {
    if (asleep.get()) {
      asleep.setRelease(false);
    }
  }

  void wake() {
    if (asleep.get() && asleep.compareAndSet(true, false)) {
      driver.wake();
    }
  }
}

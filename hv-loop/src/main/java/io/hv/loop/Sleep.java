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
  private final HeadStart headStart = new HeadStart();

  // When the present sleep is to end, and how far that is ahead of its deadline.
  private long alarmNanos = Driver.FOREVER;
  private long aheadNanos;

  /** The deadline of the last alarm that went off: too near to go back to sleep for. */
  private long awakeUntilNanos = Long.MIN_VALUE;

  Sleep(Driver driver, long spinNanos, BooleanSupplier hasWork) {
    this.driver = driver;
    this.spinNanos = spinNanos;
    this.hasWork = hasWork;
  }

  /** Polls, waiting no longer than until the next timer is due in {@code waitNanos}. */
  void begin(long nowNanos, long waitNanos, long idleNanos) {
    boolean soon = waitNanos <= spinNanos || nowNanos < awakeUntilNanos;
    if (soon || idleNanos < spinNanos || hasWork.getAsBoolean()) {
      driver.poll(Driver.NO_WAIT);
      return;
    }
    long deadline = nowNanos + (waitNanos - spinNanos);
    boolean never = waitNanos == Long.MAX_VALUE || deadline < nowNanos;
    aheadNanos = headStart.of(waitNanos - spinNanos);
    alarmNanos = never ? Driver.FOREVER : deadline - aheadNanos;
    // The flag goes up before the last look, so a submitter that the look misses sees the flag.
    asleep.set(true);
    driver.poll(hasWork.getAsBoolean() ? Driver.NO_WAIT : alarmNanos);
  }

  void end(long nowNanos) {
    if (asleep.get()) {
      asleep.setRelease(false);
    }
    if (nowNanos >= alarmNanos) {
      headStart.observe(nowNanos - alarmNanos);
      awakeUntilNanos = alarmNanos + aheadNanos;
    }
    alarmNanos = Driver.FOREVER;
  }

  void wake() {
    if (asleep.get() && asleep.compareAndSet(true, false)) {
      driver.wake();
    }
  }
}

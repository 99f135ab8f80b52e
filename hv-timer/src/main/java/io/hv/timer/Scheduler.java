package io.hv.timer;

import io.hv.time.TimeStamp;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Runs tasks later.
 *
 * <p>Tasks run on the thread that owns the scheduler, one at a time, never early, and never from
 * inside the call that scheduled them. They run in order of deadline, and equal deadlines in the
 * order in which they were last armed. A timer that is already due runs in the next turn. A
 * repeating timer whose task throws keeps repeating.
 *
 * <p>An event loop takes these calls from any thread, and throws {@link
 * java.util.concurrent.RejectedExecutionException} once it has closed. A bare {@link TimerQueue}
 * throws {@link IllegalStateException} on any thread but its own.
 */
public interface Scheduler {
  /**
   * Runs {@code task} once, when the wall clock reaches {@code time}. The timer follows a step of
   * that clock within a second.
   */
  default Timer runAt(TimeStamp time, Runnable task) {
    return schedule(Schedule.at(time), ignoringTimer(task));
  }

  /**
   * Runs {@code task} once, {@code delay} after this call by the monotonic clock. A negative delay
   * counts as zero, and one too long to count (over 280 years) as never.
   */
  default Timer runAfter(Duration delay, Runnable task) {
    return schedule(Schedule.after(delay), ignoringTimer(task));
  }

  /**
   * Runs {@code task} at each multiple of {@code period} after this call, without drift. After a
   * stall it runs once and returns to its phase.
   *
   * @throws IllegalArgumentException if {@code period} is not positive
   */
  default Timer runEvery(Duration period, Runnable task) {
    return schedule(Schedule.every(period), ignoringTimer(task));
  }

  /** Runs {@code task} as {@code schedule} says, passing it the timer that this call returns. */
  Timer schedule(Schedule schedule, Consumer<Timer> task);

  private static Consumer<Timer> ignoringTimer(Runnable task) {
    Objects.requireNonNull(task, "task");
    return timer -> task.run();
  }
}

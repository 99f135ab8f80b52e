package io.hv.timer;

import io.hv.time.Cron;
import io.hv.time.TimeStamp;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When a timer runs. A schedule is immutable: each option returns a new one, and any number of
 * timers and threads can share it.
 */
public final class Schedule {
  private static final long FOR_EVER = Long.MAX_VALUE;

  /** The delay of the first run, or null if the wall clock decides it. */
  final @Nullable Duration firstDelay;

  final @Nullable TimeStamp stamp;
  final @Nullable Cron calendar;

  /** Zero unless this repeats on the monotonic clock. */
  final long periodNanos;

  final long times;
  final Late late;
  final long toleranceNanos;

  private Schedule(
      @Nullable Duration firstDelay,
      @Nullable TimeStamp stamp,
      @Nullable Cron calendar,
      long periodNanos,
      long times,
      Late late,
      long toleranceNanos) {
    this.firstDelay = firstDelay;
    this.stamp = stamp;
    this.calendar = calendar;
    this.periodNanos = periodNanos;
    this.times = times;
    this.late = late;
    this.toleranceNanos = toleranceNanos;
  }

  /** Once, after {@code delay}, as {@link Scheduler#runAfter} does. */
  public static Schedule after(Duration delay) {
    return new Schedule(Objects.requireNonNull(delay, "delay"), null, null, 0, 1, Late.SKIP, 0);
  }

  /** Once, when the wall clock reaches {@code time}, as {@link Scheduler#runAt} does. */
  public static Schedule at(TimeStamp time) {
    return new Schedule(null, Objects.requireNonNull(time, "time"), null, 0, 1, Late.SKIP, 0);
  }

  /**
   * At each multiple of {@code period}, as {@link Scheduler#runEvery} does.
   *
   * @throws IllegalArgumentException if {@code period} is not positive
   */
  public static Schedule every(Duration period) {
    long nanos = Timeline.nanos(period);
    if (nanos == 0) {
      throw new IllegalArgumentException(
          "cannot repeat every " + period + ": the period must be positive");
    }
    return new Schedule(period, null, null, nanos, FOR_EVER, Late.SKIP, 0);
  }

  /**
   * At the times that a crontab expression gives in {@code zone}, following the wall clock.
   *
   * @throws IllegalArgumentException if {@link Cron#parse} refuses the expression
   */
  public static Schedule cron(String expression, ZoneId zone) {
    return cron(Cron.parse(expression, zone));
  }

  /**
   * At the times that {@code cron} gives, following the wall clock. A step back repeats no run. A
   * step forward is a stall like any other: by default it makes up one run.
   */
  public static Schedule cron(Cron cron) {
    return new Schedule(
        null, null, Objects.requireNonNull(cron, "cron"), 0, FOR_EVER, Late.SKIP, 0);
  }

  /**
   * Ends after {@code runs} runs. Skipped ones do not count.
   *
   * @throws IllegalArgumentException if {@code runs} is not positive
   * @throws IllegalStateException if this schedule does not repeat
   */
  public Schedule times(long runs) {
    requireRepeats("times");
    if (runs <= 0) {
      throw new IllegalArgumentException("cannot run " + runs + " times: the least is 1");
    }
    return new Schedule(firstDelay, stamp, calendar, periodNanos, runs, late, toleranceNanos);
  }

  /**
   * Puts the first run {@code delay} after the timer is scheduled. A period goes on from there, and
   * cron turns to its calendar.
   *
   * @throws IllegalStateException if this schedule does not repeat
   */
  public Schedule startingAfter(Duration delay) {
    requireRepeats("startingAfter");
    Objects.requireNonNull(delay, "delay");
    return new Schedule(delay, stamp, calendar, periodNanos, times, late, toleranceNanos);
  }

  /**
   * Chooses what happens to the runs missed during a stall.
   *
   * @throws IllegalStateException if this schedule does not repeat
   */
  public Schedule whenLate(Late policy) {
    requireRepeats("whenLate");
    Objects.requireNonNull(policy, "policy");
    return new Schedule(firstDelay, stamp, calendar, periodNanos, times, policy, toleranceNanos);
  }

  /**
   * Rounds each deadline up, by at most {@code slack}, so that neighbouring timers share a wake-up.
   * The phase is left alone, and a period is never rounded by so much that it loses a run.
   *
   * @throws IllegalArgumentException if {@code slack} is negative
   */
  public Schedule tolerance(Duration slack) {
    if (slack.isNegative()) {
      throw new IllegalArgumentException(
          "cannot have a tolerance of " + slack + ": a timer never runs early, so the least is 0");
    }
    long nanos = Timeline.nanos(slack);
    return new Schedule(firstDelay, stamp, calendar, periodNanos, times, late, nanos);
  }

  boolean repeats() {
    return periodNanos > 0 || calendar != null;
  }

  private void requireRepeats(String option) {
    if (!repeats()) {
      throw new IllegalStateException(
          option + " does not apply to a single run: start from Schedule.every or Schedule.cron");
    }
  }
}

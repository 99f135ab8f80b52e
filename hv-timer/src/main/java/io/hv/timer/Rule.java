package io.hv.timer;

import io.hv.time.TimeStamp;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One timer's progress through a schedule that repeats, has a tolerance or follows the wall clock.
 * A plain timer has no rule.
 *
 * <p>The lock makes a reset from another thread change the phase and the timer's word together.
 * Cancelling does not take it, so the word is still only ever changed atomically.
 */
final class Rule {
  /** Lateness below this is jitter, and does not move the phase of {@link Late#DELAY}. */
  private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  final Schedule schedule;

  /** The timer's place among the {@link WallTimers}. Belongs to the queue's thread. */
  WallTimers.@Nullable Link link;

  /** The next deadline, before the tolerance rounds it. */
  private long phase;

  private long runsLeft;

  /** The time of the next run, if that follows the wall clock. */
  private volatile @Nullable TimeStamp stamp;

  /** The latest calendar time that has run, which no step of the clock may bring round again. */
  private @Nullable TimeStamp lastRun;

  Rule(Schedule schedule) {
    this.schedule = schedule;
    runsLeft = schedule.times;
  }

  @Nullable TimeStamp stamp() {
    return stamp;
  }

  /** Returns a new timer's word. One that is filed at once needs no provisional deadline. */
  synchronized long first(Timeline timeline, boolean filedAtOnce) {
    if (schedule.firstDelay != null) {
      return aim(timeline.after(schedule.firstDelay));
    }
    TimeStamp time = schedule.stamp != null ? schedule.stamp : calendarAfter(timeline.wallNow());
    stamp = time;
    return time == null ? ~Timeline.NEVER : filedAtOnce ? 0 : follow(time, timeline);
  }

  /** Arms the timer for a reset, and returns its word as it was. */
  synchronized long restart(Timer timer, long deadline) {
    if (runsLeft == 0) {
      runsLeft = schedule.times;
    }
    stamp = null;
    return timer.arm(aim(deadline));
  }

  /** Converts the stamp again, if the timer is active and follows one. */
  synchronized void rekey(Timer timer, WallTimers wall) {
    long word = timer.word();
    TimeStamp time = stamp;
    if (word >= 0 && time != null) {
      timer.replaceWord(word, aim(wall.deadlineOf(time)));
    }
  }

  /**
   * Claims the run that is due at {@code deadline}, and arms the next if there is one.
   *
   * @return false if a cancel or a reset came first
   */
  synchronized boolean start(Timer timer, long deadline, long now, Timeline timeline) {
    if (timer.word() != deadline) {
      return false;
    }
    TimeStamp latest = stamp != null ? stamp : lastRun;
    long next = ~deadline;
    if (runsLeft > 1) {
      next =
          schedule.periodNanos > 0
              ? aim(nextPhase(deadline, now))
              : nextInCalendar(deadline, latest, timeline);
    }
    // Only a cancel can get in here, and the reset that may follow it sets phase and stamp anew.
    if (!timer.replaceWord(deadline, next)) {
      return false;
    }
    runsLeft--;
    lastRun = latest;
    return true;
  }

  private long nextPhase(long deadline, long now) {
    long period = schedule.periodNanos;
    long from =
        switch (schedule.late) {
          // A run is missed only once its rounded deadline has passed.
          case SKIP -> phase + ((now & -grid()) - phase) / period * period;
          case BURST -> phase;
          case DELAY -> now - deadline >= Math.min(period, STALL_NANOS) ? now : phase;
        };
    return Timeline.plus(from, period);
  }

  private long nextInCalendar(long deadline, @Nullable TimeStamp latest, Timeline timeline) {
    TimeStamp from = timeline.wallNow();
    boolean catchesUp = schedule.late == Late.BURST && stamp != null;
    if (latest != null && (catchesUp || latest.isAfter(from))) {
      from = latest;
    }
    TimeStamp time = calendarAfter(from);
    return time == null ? ~deadline : follow(time, timeline);
  }

  private @Nullable TimeStamp calendarAfter(TimeStamp time) {
    return schedule.calendar == null ? null : schedule.calendar.next(time).orElse(null);
  }

  /** The deadline is provisional: the queue's thread calls {@link #rekey} as it files the timer. */
  private long follow(TimeStamp time, Timeline timeline) {
    stamp = time;
    return aim(timeline.estimate(time));
  }

  /** Moves the phase to {@code exact}, and returns that rounded up to the grid. */
  private long aim(long exact) {
    phase = exact;
    return Timeline.plus(exact, -exact & (grid() - 1));
  }

  /** A power of two, so that timers with different tolerances still meet at the same points. */
  private long grid() {
    long slack = schedule.toleranceNanos;
    if (schedule.periodNanos > 0) {
      slack = Math.min(slack, schedule.periodNanos);
    }
    return Long.highestOneBit(slack | 1);
  }
}

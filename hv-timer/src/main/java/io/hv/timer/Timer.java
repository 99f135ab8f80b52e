package io.hv.timer;

import io.hv.time.TimeStamp;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A scheduled task. The scheduler keeps an active timer alive, so the caller need not.
 *
 * <p>Every method is safe from any thread, except that {@link #cancel} and {@link #reset} on a
 * timer of a bare {@link TimerQueue} throw {@link IllegalStateException} off that queue's thread.
 */
public final class Timer {
  private static final VarHandle WORD;

  static {
    try {
      WORD = MethodHandles.lookup().findVarHandle(Timer.class, "word", long.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  // These fields fill 48 bytes. Whatever only some timers need belongs in the Rule.

  /**
   * The deadline while active, and its complement, which is negative, while not. Cancel, reset and
   * the start of a run compete on this word, and it alone says whether and when the timer runs.
   */
  private long word;

  private final TimerQueue queue;
  private final Object task;
  private final boolean taskTakesTimer;
  final @Nullable Rule rule;

  // The rest belongs to the queue's thread, and can lag behind what another thread did to the word.

  /** Orders equal deadlines. */
  long sequence;

  /** Whether the queue counts this timer. */
  boolean filed;

  /** With {@link #index}, the place in the wheel, if it is there. */
  Slot.@Nullable Chunk chunk;

  short index;

  Timer(TimerQueue queue, long word, @Nullable Rule rule, Object task, boolean taskTakesTimer) {
    this.queue = queue;
    this.word = word;
    this.rule = rule;
    this.task = Objects.requireNonNull(task, "task");
    this.taskTakesTimer = taskTakesTimer;
  }

  /**
   * Stops this timer. Once this returns no new run starts, even one that is already due; a run that
   * has started is left to finish. The scheduler lets go of the timer now, not at its deadline.
   *
   * @return true if this call prevented a run; false if the timer had finished or been cancelled
   */
  public boolean cancel() {
    boolean prevented = queue.cancel(this);
    tellScope();
    return prevented;
  }

  /**
   * Puts the next run {@code delay} from now, also on a timer that has finished or been cancelled.
   * A period goes on from there, and cron returns to its calendar. A timer that has used up its
   * {@link Schedule#times} counts afresh. The schedule's tolerance still applies.
   *
   * @throws java.util.concurrent.RejectedExecutionException if the timer's loop has closed; the
   *     timer is then inactive
   */
  public void reset(Duration delay) {
    queue.reset(this, delay);
    tellScope();
  }

  /** Returns whether a run is still to start. During its last run a timer is already inactive. */
  public boolean isActive() {
    return word() >= 0;
  }

  /** Returns whether this timer has a period or a cron expression. */
  public boolean repeats() {
    return rule != null && rule.schedule.repeats();
  }

  /**
   * Returns the wall-clock time of the next run, or for an inactive timer the time that it was last
   * set for. That is the very stamp asked for if the timer follows the wall clock, and otherwise
   * {@link #deadlineNanos} as the wall clock now stands.
   */
  public TimeStamp expiration() {
    TimeStamp stamp = rule == null ? null : rule.stamp();
    return stamp != null ? stamp : queue.timeline.toStamp(deadline());
  }

  /**
   * Returns the deadline of the next run on the scale of {@link io.hv.time.TimeSource#nanoTime}, or
   * for an inactive timer the one that it last had. While a repeating timer runs, this is already
   * the deadline of the run after.
   */
  public long deadlineNanos() {
    return queue.timeline.toNanoTime(deadline());
  }

  @Override
  public String toString() {
    return isActive() ? "Timer[due " + expiration() + "]" : "Timer[inactive]";
  }

  long word() {
    return (long) WORD.getVolatile(this);
  }

  long deadline() {
    long seen = word();
    return seen < 0 ? ~seen : seen;
  }

  boolean replaceWord(long expected, long next) {
    return WORD.compareAndSet(this, expected, next);
  }

  /** Sets the deadline, whatever the state, and returns the word as it was. */
  long arm(long deadline) {
    return (long) WORD.getAndSet(this, deadline);
  }

  /** Makes this inactive, and returns whether it was active. */
  boolean disarm() {
    for (long seen = word(); seen >= 0; seen = word()) {
      if (replaceWord(seen, ~seen)) {
        return true;
      }
    }
    return false;
  }

  @SuppressWarnings("unchecked") // One field holds either kind of task, to spare a wrapper.
  void run() {
    if (taskTakesTimer) {
      ((Consumer<Timer>) task).accept(this);
    } else {
      ((Runnable) task).run();
    }
  }

  private void tellScope() {
    if (taskTakesTimer && task instanceof TimerScope.Member member) {
      member.changed(this);
    }
  }
}

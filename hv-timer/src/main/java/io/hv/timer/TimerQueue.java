package io.hv.timer;

import io.hv.time.TimeSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A set of timers, sorted by deadline and then by when each was last armed. It starts no thread and
 * does no I/O: whoever owns it waits for {@link #nanosUntilNext} and calls {@link #runDue}.
 *
 * <p>A bare queue belongs to the first thread that uses it, and throws {@link
 * IllegalStateException} on any other. A queue with an {@link Owner} lets any thread schedule,
 * cancel and reset; its other methods still throw off the owner's thread.
 *
 * <p>Scheduling, cancelling and resetting take constant time, however many timers are pending.
 */
public final class TimerQueue implements Scheduler {
  /**
   * The thread that runs a queue's timers. {@link #execute} runs a task on it later, in the order
   * given, or throws {@link RejectedExecutionException} once it has stopped.
   */
  public interface Owner extends Executor {
    /** Returns whether the caller is on that thread. */
    boolean isCurrent();
  }

  private static final long WALL_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long BETWEEN_TURNS = -1;

  final Timeline timeline;
  private final Owner owner;
  private final DueHeap due = new DueHeap();
  private final Wheel wheel;
  private final WallTimers wall;
  private final Consumer<Timer> rekey = this::rekey;

  private int size;
  private long sequence;

  /** When the present call of {@link #runDue} began: it runs the deadlines up to here. */
  private long turn = BETWEEN_TURNS;

  private long runs;
  private long totalLatenessNanos;
  private long maxLatenessNanos;

  /** Makes a queue for one thread. */
  public TimerQueue(TimeSource time) {
    this(time, new FirstThread());
  }

  /** Makes a queue that other threads reach through {@code owner}. */
  public TimerQueue(TimeSource time, Owner owner) {
    this.owner = Objects.requireNonNull(owner, "owner");
    timeline = new Timeline(time);
    wheel = new Wheel(due, timeline.now());
    wall = new WallTimers(timeline);
  }

  @Override
  public Timer runAfter(Duration delay, Runnable task) {
    return submit(new Timer(this, timeline.after(delay), null, task, false));
  }

  @Override
  public Timer schedule(Schedule schedule, Consumer<Timer> task) {
    if (schedule.firstDelay != null && !schedule.repeats() && schedule.toleranceNanos == 0) {
      return submit(new Timer(this, timeline.after(schedule.firstDelay), null, task, true));
    }
    Rule rule = new Rule(schedule);
    return submit(new Timer(this, rule.first(timeline, owner.isCurrent()), rule, task, true));
  }

  /**
   * Runs, in order, the timers that are due as this call begins. One that a task schedules or
   * resets waits for the next call, even with no delay; only {@link Late#BURST} runs a timer twice
   * in one.
   *
   * <p>What a task throws comes out of this call. The queue is unharmed, a repeating timer is still
   * armed, and the next call goes on with the rest.
   *
   * @return how many tasks ran
   * @throws IllegalStateException if called from a timer's task
   */
  public int runDue() {
    return runDue(Timeline.NEVER);
  }

  /**
   * As {@link #runDue()}, but stops once {@code budget} has passed. That bounds the queue's own
   * sorting too, so a call may run no task; every call makes some progress.
   */
  public int runDue(Duration budget) {
    return runDue(Timeline.nanos(budget));
  }

  private int runDue(long budgetNanos) {
    requireOwner("runDue");
    if (turn != BETWEEN_TURNS) {
      throw new IllegalStateException("cannot call runDue from a timer's task: it is running now");
    }
    if (size == 0) {
      return 0;
    }
    if (!wall.isEmpty()) {
      wall.followClock(rekey);
    }
    long now = timeline.now();
    if (now < nextWork()) {
      wheel.advance(now);
      return 0;
    }
    long runsBefore = runs;
    turn = now;
    try {
      runTurn(Timeline.plus(now, budgetNanos));
    } finally {
      turn = BETWEEN_TURNS;
      due.release();
      dropLeftovers();
    }
    return (int) Math.min(runs - runsBefore, Integer.MAX_VALUE);
  }

  /**
   * Returns how long the owner may wait before it calls {@link #runDue}: 0 if a timer is due, and
   * {@link Long#MAX_VALUE} if none is pending. The answer may be early, never late. It is at most a
   * second while a timer follows the wall clock, so that a step of that clock is noticed.
   */
  public long nanosUntilNext() {
    requireOwner("nanosUntilNext");
    if (size == 0) {
      return Long.MAX_VALUE;
    }
    long wait = Math.max(0, nextWork() - timeline.now());
    return wall.isEmpty() ? wait : Math.min(wait, WALL_CHECK_NANOS);
  }

  /** Returns how many timers are pending. Another thread's change counts once the owner has it. */
  public int size() {
    requireOwner("size");
    return size;
  }

  /** Returns a snapshot of the pending timers, in the order in which they will run. */
  public List<Timer> pending() {
    requireOwner("pending");
    // Another thread may move a deadline during the sort, so each is read once.
    record Keyed(long word, Timer timer) {}
    return filedTimers().stream()
        .distinct()
        .map(timer -> new Keyed(timer.word(), timer))
        .filter(keyed -> keyed.word >= 0)
        .sorted(Comparator.comparingLong(Keyed::word).thenComparingLong(k -> k.timer.sequence))
        .map(Keyed::timer)
        .toList();
  }

  /** Cancels every pending timer. The queue can still be used. */
  public void clear() {
    requireOwner("clear");
    filedTimers().forEach(Timer::cancel);
  }

  /** Returns how many runs have started. */
  public long runs() {
    requireOwner("runs");
    return runs;
  }

  /** Returns the sum, over all runs, of the time from the deadline to the start of the task. */
  public long totalLatenessNanos() {
    requireOwner("totalLatenessNanos");
    return totalLatenessNanos;
  }

  /** Returns the longest time from a deadline to the start of its task. */
  public long maxLatenessNanos() {
    requireOwner("maxLatenessNanos");
    return maxLatenessNanos;
  }

  boolean cancel(Timer timer) {
    boolean onOwner = owner.isCurrent();
    if (!timer.disarm()) {
      return false;
    }
    if (onOwner) {
      unfile(timer);
      dropLeftovers();
    } else {
      try {
        owner.execute(() -> settle(timer));
      } catch (RejectedExecutionException stopped) {
        // The word has prevented the run, and a stopped owner has no queue left to tidy.
      }
    }
    return true;
  }

  void reset(Timer timer, Duration delay) {
    boolean onOwner = owner.isCurrent();
    long deadline = timeline.after(delay);
    long before = timer.rule == null ? timer.arm(deadline) : timer.rule.restart(timer, deadline);
    if (!onOwner) {
      settleLater(timer);
    } else if (before >= 0 && deadline >= before && deadline > turn && canStay(timer)) {
      timer.sequence = ++sequence;
    } else {
      settle(timer);
    }
  }

  /** A timer that is pushed back can stay in its slot, and move when that is opened. */
  private static boolean canStay(Timer timer) {
    return timer.chunk != null && (timer.rule == null || timer.rule.link == null);
  }

  private Timer submit(Timer timer) {
    if (owner.isCurrent()) {
      file(timer, true);
    } else {
      settleLater(timer);
    }
    return timer;
  }

  private void settleLater(Timer timer) {
    try {
      owner.execute(() -> settle(timer));
    } catch (RejectedExecutionException stopped) {
      timer.disarm();
      throw stopped;
    }
  }

  /** Makes the timer's place agree with its word. It is harmless to do so twice. */
  private void settle(Timer timer) {
    unfile(timer);
    file(timer, true);
    dropLeftovers();
  }

  private void file(Timer timer, boolean waitsForNextTurn) {
    Rule rule = timer.rule;
    if (!timer.isActive()) {
      return;
    }
    if (rule != null && rule.stamp() != null) {
      wall.followClock(rekey);
      rule.rekey(timer, wall);
      rule.link = wall.add(timer);
    }
    timer.sequence = ++sequence;
    timer.filed = true;
    size++;
    place(timer, waitsForNextTurn);
  }

  private void place(Timer timer, boolean waitsForNextTurn) {
    long deadline = timer.deadline();
    if (waitsForNextTurn && deadline <= turn) {
      due.hold(timer, deadline);
    } else {
      wheel.add(timer, deadline);
    }
  }

  private void unfile(Timer timer) {
    if (!timer.filed) {
      return;
    }
    timer.filed = false;
    size--;
    wheel.remove(timer);
    Rule rule = timer.rule;
    if (rule != null && rule.link != null) {
      wall.remove(rule.link);
      rule.link = null;
    }
  }

  /** Moves a timer after a step of the wall clock. It keeps its sequence, and so its order. */
  private void rekey(Timer timer) {
    Objects.requireNonNull(timer.rule).rekey(timer, wall);
    wheel.remove(timer);
    place(timer, true);
  }

  /** An empty queue gets no more turns, so none would drop the heap's out-of-date entries. */
  private void dropLeftovers() {
    if (size == 0) {
      due.clear();
    }
  }

  private long nextWork() {
    return Math.min(due.earliest(), wheel.nextWork());
  }

  private void runTurn(long stop) {
    long now = turn;
    do {
      long sorted = due.earliest();
      long unsorted = wheel.earliest();
      if (Math.min(sorted, unsorted) > turn) {
        wheel.advance(turn);
        wheel.openAhead();
        return;
      }
      // On a tie the wheel may hold a timer that was armed first.
      if (unsorted <= sorted) {
        wheel.openEarliest();
      } else {
        Timer timer = due.take();
        if (timer != null) {
          fire(timer, sorted, now);
        }
      }
      now = timeline.now();
    } while (now < stop);
  }

  private void fire(Timer timer, long deadline, long now) {
    Rule rule = timer.rule;
    long dueSince = deadline;
    if (rule != null && rule.link != null) {
      dueSince = Math.max(deadline, rule.link.keyedAt);
      if (wall.lagsBehind(now)) {
        // This moves the deadline, so the claim below fails.
        wall.followClock(rekey);
      }
    }
    boolean claimed =
        rule == null
            ? timer.replaceWord(deadline, ~deadline)
            : rule.start(timer, deadline, now, timeline);
    if (!claimed) {
      return;
    }
    unfile(timer);
    if (rule != null) {
      file(timer, rule.schedule.late != Late.BURST);
    }
    long lateness = now - dueSince;
    runs++;
    totalLatenessNanos = Timeline.plus(totalLatenessNanos, lateness);
    maxLatenessNanos = Math.max(maxLatenessNanos, lateness);
    timer.run();
  }

  private List<Timer> filedTimers() {
    List<Timer> timers = new ArrayList<>(size);
    due.forEach(timers::add);
    wheel.forEach(timers::add);
    return timers;
  }

  private void requireOwner(String method) {
    if (!owner.isCurrent()) {
      throw new IllegalStateException(
          "cannot call "
              + method
              + " on "
              + Thread.currentThread()
              + ": only the queue's owner may; hand the call to it");
    }
  }
}

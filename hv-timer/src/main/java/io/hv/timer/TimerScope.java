package io.hv.timer;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Timers that end together, such as those of one connection.
 *
 * <p>A scope passes its timers to another scheduler, and holds on to each only while it is active.
 * It is safe from any thread that this scheduler allows.
 */
public final class TimerScope implements Scheduler, AutoCloseable {
  private static final int FIRST_SWEEP = 16;

  private final Scheduler scheduler;
  private final Set<Timer> active = new HashSet<>();
  private int sweepAt = FIRST_SWEEP;
  private volatile boolean closed;

  /** Makes an open scope whose timers run on {@code scheduler}, which may be another scope. */
  public TimerScope(Scheduler scheduler) {
    this.scheduler = Objects.requireNonNull(scheduler, "scheduler");
  }

  /** {@inheritDoc} After {@link #close} the timer comes back cancelled. */
  @Override
  public Timer schedule(Schedule schedule, Consumer<Timer> task) {
    Timer timer = scheduler.schedule(schedule, new Member(Objects.requireNonNull(task, "task")));
    track(timer);
    return timer;
  }

  /**
   * Cancels this scope's timers. One that is scheduled or reset afterwards never runs. Closing
   * again does nothing.
   */
  @Override
  public void close() {
    List<Timer> timers;
    synchronized (active) {
      closed = true;
      timers = List.copyOf(active);
      active.clear();
    }
    timers.forEach(Timer::cancel);
  }

  /**
   * Follows every change of state. It reads the state under the lock, so the last call is right.
   */
  private void track(Timer timer) {
    synchronized (active) {
      if (!timer.isActive()) {
        active.remove(timer);
        return;
      }
      if (!closed) {
        active.add(timer);
        sweep();
        return;
      }
    }
    timer.cancel();
  }

  /** A scheduler that wraps its tasks hides the {@link Member}, so that cancels go unreported. */
  private void sweep() {
    if (active.size() >= sweepAt) {
      active.removeIf(timer -> !timer.isActive());
      sweepAt = Math.max(FIRST_SWEEP, 2 * active.size());
    }
  }

  /** The task of a timer in this scope. The timer tells it of each cancel and reset. */
  final class Member implements Consumer<Timer> {
    private final Consumer<Timer> task;

    private Member(Consumer<Timer> task) {
      this.task = task;
    }

    @Override
    public void accept(Timer timer) {
      track(timer);
      if (!closed) {
        task.accept(timer);
      }
    }

    void changed(Timer timer) {
      track(timer);
      if (task instanceof Member inner) {
        inner.changed(timer);
      }
    }
  }
}

package io.hv.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.hv.time.ManualTime;
import io.hv.time.TimeStamp;
import io.hv.timer.Timer;
import io.hv.timer.TimerQueue;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** The start of a run and a cancel compete for a timer's atomic word. */
@JCStressTest
@Outcome(id = "1, 0, 0", expect = ACCEPTABLE, desc = "Cancelled, and never ran.")
@Outcome(id = "0, 1, 0", expect = ACCEPTABLE, desc = "Too late to cancel, and ran once.")
@Outcome(expect = FORBIDDEN, desc = "Ran though cancelled, ran twice, was lost or was left behind.")
@State
public class NoRunAfterCancelOnQueue {
  private final Handover owner = new Handover();
  private final ManualTime time = new ManualTime(TimeStamp.now());
  private final TimerQueue timers = new TimerQueue(time, owner);
  private final Timer timer;
  private int runs;

  /** Starts with one timer that is due. */
  public NoRunAfterCancelOnQueue() {
    timer = timers.runAfter(Duration.ofNanos(1), () -> runs++);
    time.advance(Duration.ofNanos(1));
    owner.thread = null;
  }

  @Actor
  public void run() {
    turn();
  }

  @Actor
  public void cancel(III_Result result) {
    Dither.upTo(400);
    result.r1 = timer.cancel() ? 1 : 0;
  }

  @Arbiter
  public void count(III_Result result) {
    turn();
    result.r2 = runs;
    result.r3 = timers.size();
  }

  private void turn() {
    owner.thread = Thread.currentThread();
    for (Runnable task; (task = owner.tasks.poll()) != null; ) {
      task.run();
    }
    timers.runDue();
  }

  /** Belongs to whichever thread last took a turn. */
  private static final class Handover implements TimerQueue.Owner {
    final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    @Nullable Thread thread = Thread.currentThread();

    @Override
    public boolean isCurrent() {
      return Thread.currentThread().equals(thread);
    }

    @Override
    public void execute(Runnable task) {
      tasks.add(task);
    }
  }
}

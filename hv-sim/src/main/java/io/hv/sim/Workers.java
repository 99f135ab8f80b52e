package io.hv.sim;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Offloaded work. Each piece has a thread, so that it can wait in the middle of a method, but runs
 * only while the engine's thread stands still for it.
 */
final class Workers {
  private static final ScopedValue<Worker> CURRENT = ScopedValue.newInstance();

  private final Engine engine;
  private final Duration patience;
  private final Set<Worker> waiting = new LinkedHashSet<>();
  private boolean dismissed;

  Workers(Engine engine, Duration patience) {
    this.engine = engine;
    this.patience = patience;
  }

  void start(String owner, Runnable work) {
    engine.wake(new Worker(owner, work));
  }

  boolean isCurrent() {
    return CURRENT.isBound() && CURRENT.get().belongsTo(this);
  }

  /** Suspends the calling worker until {@code done} holds or the deadline has come. */
  void pause(BooleanSupplier done, long deadline) {
    CURRENT.get().pause(done, deadline);
  }

  void wakeSatisfied() {
    if (waiting.isEmpty()) {
      return;
    }
    for (Worker worker : waiting) {
      if (worker.awaited.getAsBoolean()) {
        engine.wake(worker);
      }
    }
  }

  /** Makes every wait throw, now and from now on, so that no thread outlives the simulation. */
  void dismiss() {
    dismissed = true;
    List.copyOf(waiting).forEach(engine::wake);
  }

  List<String> leftovers() {
    return waiting.stream().map(worker -> worker.describe() + " is waiting").toList();
  }

  /** Returns the end of a sentence about a wait that failed. */
  String describeWaiting() {
    return waiting.isEmpty() ? "" : "; " + waiting.iterator().next().describe() + " is waiting too";
  }

  private final class Worker implements Actor {
    private final String owner;
    private final Thread thread;
    private final Semaphore resumed = new Semaphore(0);
    private final Semaphore yielded = new Semaphore(0);
    private BooleanSupplier awaited = () -> true;
    private volatile boolean abandoned;

    Worker(String owner, Runnable work) {
      this.owner = owner;
      thread =
          Thread.ofVirtual()
              .name(owner + "-offload")
              .unstarted(() -> ScopedValue.where(CURRENT, this).run(() -> perform(work)));
    }

    @Override
    public String describe() {
      return "work offloaded by loop " + owner;
    }

    @Override
    public void takeTurn() {
      if (waiting.remove(this)) {
        resumed.release();
      } else {
        thread.start();
      }
      if (!yieldsInTime()) {
        abandon();
      }
    }

    private boolean belongsTo(Workers workers) {
      return workers.equals(Workers.this);
    }

    private void perform(Runnable work) {
      try {
        work.run();
      } catch (Throwable error) {
        if (!abandoned && !dismissed) {
          engine.failures.thrownBy(describe(), error);
        }
      } finally {
        yielded.release();
      }
    }

    private void pause(BooleanSupplier done, long deadline) {
      if (!abandoned && !dismissed) {
        Timeline.Event timeout = engine.timeline.at(deadline, () -> engine.wake(this));
        awaited = done;
        waiting.add(this);
        yielded.release();
        resumed.acquireUninterruptibly();
        engine.timeline.cancel(timeout);
      }
      if ((abandoned || dismissed) && !done.getAsBoolean()) {
        throw new CancellationException("the simulation has ended");
      }
    }

    /** Waits through interrupts, since returning early would leave two threads running. */
    private boolean yieldsInTime() {
      long end = System.nanoTime() + patience.toNanos();
      boolean interrupted = false;
      try {
        while (true) {
          try {
            return yielded.tryAcquire(end - System.nanoTime(), TimeUnit.NANOSECONDS);
          } catch (InterruptedException e) {
            interrupted = true;
          }
        }
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }

    private void abandon() {
      abandoned = true;
      AssertionError error =
          engine.failures.error(
              describe()
                  + " has held up the simulation for "
                  + patience.toMillis()
                  + " ms of real time, at the stack below. It may wait only for hv's futures,"
                  + " such as loop.delay(time).join()");
      error.setStackTrace(thread.getStackTrace());
      engine.failures.add(error);
      thread.interrupt();
    }
  }
}

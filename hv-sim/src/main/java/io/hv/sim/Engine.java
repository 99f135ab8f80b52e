package io.hv.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what happens next: an event that is due, else a turn of an actor that is ready, else a
 * jump of the clock. The seed chooses among the actors, as a kernel would among threads.
 */
final class Engine {
  private static final long LONGEST_WAIT = Duration.ofDays(1).toNanos();
  private static final int MAX_TURNS_IN_AN_INSTANT = 1_000_000;

  final Timeline timeline = new Timeline();
  final SplittableRandom random;
  final Failures failures;
  final Workers workers;

  private final List<Actor> ready = new ArrayList<>();
  private final Set<Actor> isReady = new HashSet<>();
  private final AtomicBoolean running = new AtomicBoolean();
  private int turnsInThisInstant;

  /** Makes an engine that gives offloaded work {@code patience} of real time for each turn. */
  Engine(long seed, Duration patience) {
    random = new SplittableRandom(seed);
    failures = new Failures(seed, timeline);
    workers = new Workers(this, patience);
  }

  /** Gives an actor a turn before time moves on. Safe on any thread, since waking a loop is. */
  synchronized void wake(Actor actor) {
    if (isReady.add(actor)) {
      ready.add(actor);
    }
  }

  /**
   * Lets the simulation run until {@code done} holds or the timeout has passed. The test's thread
   * does the running; offloaded work stands aside for it.
   *
   * @param timeoutNanos {@link Timeline#NEVER} to fail the test rather than time out
   */
  void waitFor(BooleanSupplier done, long timeoutNanos) {
    long deadline = timeline.in(timeoutNanos);
    if (workers.isCurrent()) {
      workers.pause(done, deadline);
    } else {
      exclusively(() -> run(done, deadline));
    }
  }

  /** Returns whether the caller may wait, which it may not in a loop's turn. */
  boolean canWait() {
    return workers.isCurrent() || !running.get();
  }

  /** Runs {@code first} and all that follows from it in this instant, even past a failure. */
  void settle(Runnable first) {
    exclusively(
        () -> {
          first.run();
          do {
            workers.wakeSatisfied();
          } while (turnsInThisInstant < MAX_TURNS_IN_AN_INSTANT && step(timeline.now()));
        });
  }

  private void exclusively(Runnable steps) {
    if (!running.compareAndSet(false, true)) {
      throw new IllegalStateException(
          failures.locate(
              "the simulation is already running: run, await and close it from the test,"
                  + " not from a callback or a second thread"));
    }
    try {
      turnsInThisInstant = 0;
      steps.run();
    } finally {
      running.set(false);
    }
  }

  private void run(BooleanSupplier done, long deadline) {
    long limit = deadline != Timeline.NEVER ? deadline : timeline.in(LONGEST_WAIT);
    do {
      failures.rethrow();
      // This is how a test framework's time limit ends a run that is far too long.
      if (Thread.interrupted()) {
        throw failures.error("the simulation's thread was interrupted");
      }
      if (done.getAsBoolean()) {
        return;
      }
      workers.wakeSatisfied();
    } while (step(limit));

    if (deadline == Timeline.NEVER && timeline.next() == Timeline.NEVER) {
      throw failures.error(
          "the wait can never end: no timer, task or packet is left" + workers.describeWaiting());
    }
    timeline.jumpTo(limit);
    if (deadline == Timeline.NEVER && !done.getAsBoolean()) {
      throw failures.error(
          "the wait has not ended after one simulated day" + workers.describeWaiting());
    }
  }

  /** Does one thing, or returns false if nothing is left to do up to {@code limit}. */
  private boolean step(long limit) {
    long next = timeline.next();
    if (next <= timeline.now()) {
      timeline.runFirst();
      return true;
    }
    Actor actor = takeReady();
    if (actor != null) {
      actor.takeTurn();
      if (++turnsInThisInstant == MAX_TURNS_IN_AN_INSTANT) {
        failures.add(standstill(actor, MAX_TURNS_IN_AN_INSTANT));
      }
      return true;
    }
    if (next > limit || next == Timeline.NEVER) {
      return false;
    }
    timeline.jumpTo(next);
    turnsInThisInstant = 0;
    return true;
  }

  private synchronized @Nullable Actor takeReady() {
    if (ready.isEmpty()) {
      return null;
    }
    Actor actor = ready.set(random.nextInt(ready.size()), ready.getLast());
    ready.removeLast();
    isReady.remove(actor);
    return actor;
  }

  AssertionError standstill(Actor last, int turns) {
    return failures.error(
        "simulated time stands still: "
            + last.describe()
            + " is still busy after "
            + turns
            + " turns in one instant. Give a task that repeats a delay, or an endless exchange of"
            + " messages some latency");
  }
}

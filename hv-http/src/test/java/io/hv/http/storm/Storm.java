package io.hv.http.storm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.sim.Simulation;
import io.hv.timer.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One seed's run, as its programs see it: the faults, the hosts, and the time.
 *
 * <pre>
 *   work and faults --> all ends by itself --> probes --> shutdown --> nothing is left
 * </pre>
 */
final class Storm {
  /** Work begins and faults strike within this time. */
  static final Duration SPAN = ofSeconds(2);

  /** Longer than a partition and all of the default timeouts that could follow it. */
  private static final Duration AFTERMATH = ofMinutes(20);

  /** How long after its last reply a server has timers for the {@code Date} header. */
  private static final Duration DATE_CACHE = ofSeconds(2);

  /** The leftovers that give a loop a reason for timers and futures. */
  private static final Pattern WORK = Pattern.compile("connection|offloaded|director");

  private static final Pattern TIMERS_OR_FUTURES = Pattern.compile("timers|futures");

  final Simulation sim;
  final Dice dice;
  final Ledger ledger;
  final Tuning tuning;
  private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
  private final EventLoop director;
  private final Weather weather;
  private final List<Runnable> probes = new ArrayList<>();
  private final List<Runnable> shutdowns = new ArrayList<>();
  private final List<Runnable> lastChecks = new ArrayList<>();

  Storm(Simulation sim, long seed, boolean tracing) {
    this.sim = sim;
    dice = new Dice(seed);
    ledger = new Ledger(sim, tracing);
    int rarity = dice.between(2, 10);
    for (Fault fault : Fault.values()) {
      if (dice.oneIn(fault.harmful ? rarity : 2)) {
        faults.add(fault);
      }
    }
    director = sim.loop("director");
    tuning = new Tuning(this);
    weather = new Weather(this);
  }

  boolean has(Fault fault) {
    return faults.contains(fault);
  }

  /** Returns whether a fault strikes here, which it does once in so many times if at all. */
  boolean strikes(Fault fault, int chances) {
    return has(fault) && dice.oneIn(chances);
  }

  void maybeThrow(int chances) {
    if (strikes(Fault.THROWS, chances)) {
      ledger.note("a callback throws");
      throw new Planted();
    }
  }

  /** Notes that some work was not done, which takes a harmful fault. */
  void excuse(Object who, Object failure) {
    boolean rough = faults.stream().anyMatch(fault -> fault.harmful);
    ledger.check(rough, "%s failed for no reason: %s", who, failure);
  }

  /** Returns how long to stall; beyond a timeout only where that is an excuse. */
  Duration stall() {
    return strikes(Fault.TIGHT_LIMITS, 20) ? ofSeconds(70) : dice.time(ofMillis(200));
  }

  EventLoop loop(String host) {
    EventLoop loop = sim.loop(host);
    weather.cover(host, loop);
    return loop;
  }

  EventLoopGroup loops(String host) {
    return EventLoopGroup.of(Stream.generate(() -> loop(host)).limit(dice.between(1, 2)).toList());
  }

  /** Runs an action on a loop of its own, which to every program is another thread. */
  void after(Duration delay, Runnable action) {
    director.runAfter(delay, action);
  }

  /** Runs an action at once or after a stall, from another loop or on a timer of {@code own}. */
  void afterPause(boolean fromAfar, Scheduler own, Runnable action) {
    Duration pause = strikes(Fault.STALLS, 3) ? stall() : Duration.ZERO;
    (fromAfar ? director : own).runAfter(pause, action);
  }

  /** Runs an action on {@code loop}, unless that has ended by then. */
  void after(Duration delay, EventLoop loop, Runnable action) {
    after(
        delay,
        () -> {
          try {
            loop.execute(action);
          } catch (RejectedExecutionException ended) {
            ledger.check(has(Fault.LOOP_ENDS), "%s", ended);
          }
        });
  }

  /** Runs an action at some moment of the storm. */
  void sometime(Runnable action) {
    after(dice.time(SPAN), action);
  }

  /** Holds up offloaded work. */
  void block(Duration time) {
    director.delay(time).join();
  }

  /** Takes a server's or client's {@code shutdown}, to call at the end and perhaps before. */
  void manage(String name, Function<Duration, CompletableFuture<Void>> shutdown) {
    Runnable stop =
        () -> {
          Duration grace = dice.time(ofSeconds(5));
          Duration deadline = sim.elapsed().plus(grace);
          ledger.note("%s shuts down within %s", name, grace);
          Ledger.Promise done = ledger.expect("the end of the shutdown of " + name);
          shutdown
              .apply(grace)
              .whenComplete(
                  (_, failure) -> {
                    done.keep(failure);
                    ledger.check(failure == null, "%s did not shut down: %s", name, failure);
                    ledger.check(sim.elapsed().compareTo(deadline) <= 0, "%s overran", name);
                  });
        };
    shutdowns.add(stop);
    while (strikes(Fault.SHUTDOWNS, 2)) {
      sometime(stop);
    }
  }

  /** Takes an attempt to connect, which has to end, and may be cancelled. */
  void watch(CompletableFuture<?> attempt) {
    watch(attempt, () -> {});
  }

  void watch(CompletableFuture<?> attempt, Runnable ifCancelled) {
    Ledger.Promise over = ledger.expect("the end of a connect");
    attempt.whenComplete(
        (_, failure) -> {
          over.keep(failure);
          if (failure != null) {
            excuse("a connect", failure);
          }
        });
    if (strikes(Fault.HANG_UPS, 4)) {
      after(
          dice.time(ofMillis(50)),
          () -> {
            if (attempt.cancel(false)) {
              ifCancelled.run();
            }
          });
    }
  }

  /** Runs work that has to succeed once the storm is over, unless it may have stopped anything. */
  void probe(Runnable work) {
    if (!has(Fault.SHUTDOWNS) && !has(Fault.LOOP_ENDS)) {
      probes.add(work);
    }
  }

  void atEnd(Runnable check) {
    lastChecks.add(check);
  }

  void run() {
    weather.start();
    runAftermath();
    ledger.audit();

    weather.clear();
    probes.forEach(Runnable::run);
    runFor(ofSeconds(1));
    ledger.audit();

    shutdowns.forEach(Runnable::run);
    runAftermath();
    lastChecks.forEach(Runnable::run);
    sim.leftovers().forEach(leak -> ledger.check(false, "left over: %s", leak));
    ledger.audit();
  }

  /** Looks often, since a timer that should have been cancelled would in the end go by itself. */
  private void runAftermath() {
    Duration end = sim.elapsed().plus(AFTERMATH);
    Duration step = SPAN;
    boolean wasIdle = false;
    while (sim.elapsed().compareTo(end) < 0) {
      runFor(wasIdle ? DATE_CACHE : step);
      step = step.plus(step.dividedBy(2));
      List<String> alive = sim.leftovers();
      boolean idle = ledger.isSettled() && alive.stream().noneMatch(WORK.asPredicate());
      if (idle && wasIdle) {
        alive.stream()
            .filter(TIMERS_OR_FUTURES.asPredicate())
            .forEach(leak -> ledger.check(false, "with no work left, %s", leak));
        return;
      }
      wasIdle = idle;
    }
  }

  private void runFor(Duration time) {
    Duration end = sim.elapsed().plus(time);
    while (true) {
      try {
        sim.runFor(end.minus(sim.elapsed()));
        return;
      } catch (RuntimeException | AssertionError thrown) {
        if (!Planted.explains(thrown)) {
          throw thrown;
        }
      }
    }
  }

  @Override
  public String toString() {
    return faults + (tuning.secure ? " over TLS" : "");
  }
}

package io.hv.sim;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.time.TimeStamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs loops, and all that is built on them, on simulated time and a simulated {@link Network}.
 *
 * {@snippet :
 * try (Simulation sim = Simulation.seeded(42)) {
 *   sim.loop("app").runEvery(Duration.ofMinutes(1), report);
 *   sim.runFor(Duration.ofHours(1));
 * }
 * }
 *
 * <p>Nothing happens between calls. During {@link #runFor}, {@link #runUntil}, {@link #await} or a
 * wait for one of hv's futures, the loops take turns on the caller's thread, and the clock jumps to
 * the next event whenever none has anything to do. One seed gives one run. A simulation belongs to
 * the test's thread, its loops' callbacks and their offloaded work, of which one runs at a time.
 *
 * <p>Those calls rethrow what a callback threw, with the seed and the simulated time attached as a
 * suppressed exception. A checked exception comes as the cause of an {@link AssertionError}. They
 * also throw an {@code AssertionError} if a loop stays busy while no time passes, or if offloaded
 * work blocks for five real seconds on anything but hv, or if the thread is interrupted.
 */
public final class Simulation implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Engine engine;
  private final World world;
  private final Network network;
  private final List<EventLoop> loops = new ArrayList<>();
  private boolean closed;

  Simulation(long seed, Duration patience) {
    engine = new Engine(seed, patience);
    world = new World(engine);
    network = new Network(world);
  }

  /** Starts a simulation with no hosts, at 2030-01-01T00:00Z. */
  public static Simulation seeded(long seed) {
    return new Simulation(seed, PATIENCE);
  }

  /**
   * Makes a new loop on a host, and the host if this is the first use of its name. A host has its
   * own ports, loopback and Unix domain paths, and an address in 10.0.0.0/8.
   */
  public EventLoop loop(String host) {
    checkOpen();
    SimDriver driver = new SimDriver(world, world.topology.host(host));
    EventLoop loop =
        EventLoop.builder()
            .name(driver.loopName)
            .onError(error -> engine.failures.thrownBy(driver.describe(), error))
            .create(driver);
    driver.start(loop.core()::turn);
    loops.add(loop);
    return loop;
  }

  /** Makes a group of new loops on a host. */
  public EventLoopGroup loops(String host, int count) {
    if (count < 1) {
      throw new IllegalArgumentException("a group needs at least one loop, not " + count);
    }
    return EventLoopGroup.of(Stream.generate(() -> loop(host)).limit(count).toList());
  }

  /** Returns the network between the hosts. */
  public Network network() {
    return network;
  }

  /**
   * Runs for this much simulated time, including all that is due at its last instant. With zero, it
   * runs what is ready now.
   */
  public void runFor(Duration time) {
    checkOpen();
    long nanos = Timeline.nanos("the time to run for", time);
    if (engine.timeline.in(nanos) == Timeline.NEVER) {
      throw new IllegalArgumentException(
          "cannot run for " + time + ": the simulated clock ends after 292 years");
    }
    engine.waitFor(() -> false, nanos);
  }

  /**
   * Runs until a condition holds. It is checked at the start and after every turn and event.
   *
   * @throws AssertionError if nothing is left to happen, or after one simulated day
   */
  public void runUntil(BooleanSupplier condition) {
    checkOpen();
    engine.waitFor(condition, Timeline.NEVER);
  }

  /**
   * Runs until a future is done, and returns its value.
   *
   * @throws CompletionException with the future's failure as its cause
   * @throws CancellationException if the future was cancelled
   * @throws AssertionError if nothing is left to happen, or after one simulated day
   */
  public <T extends @Nullable Object> T await(Future<T> future) {
    runUntil(future::isDone);
    if (future.isCancelled()) {
      throw new CancellationException(engine.failures.locate("the future was cancelled"));
    }
    if (future.state() == Future.State.FAILED) {
      Throwable cause = future.exceptionNow();
      throw new CompletionException(engine.failures.locate(cause.toString()), cause);
    }
    return future.resultNow();
  }

  /** Returns the simulated time since the start, which no step of a wall clock affects. */
  public Duration elapsed() {
    return Duration.ofNanos(engine.timeline.now());
  }

  /** Reads the wall clock of a host whose own clock has not been stepped. */
  public TimeStamp now() {
    return world.now();
  }

  /** Sets the wall clock of every host, present and future. Monotonic time is unaffected. */
  public void setWallClock(TimeStamp stamp) {
    world.setWallClock(Objects.requireNonNull(stamp, "stamp"));
  }

  /** Steps one host's wall clock forward, or back if the step is negative. */
  public void stepWallClock(String host, Duration step) {
    Host stepped = world.topology.existing(host);
    stepped.clockError = stepped.clockError.plus(step);
  }

  /**
   * Describes what is still alive: open sockets, pending timers, unfinished futures of a loop, and
   * offloaded work that waits. Once a program has shut down, each entry is a leak.
   */
  public List<String> leftovers() {
    List<String> found = new ArrayList<>(engine.workers.leftovers());
    world.openChannels.forEach(channel -> found.add(channel.describe()));
    for (EventLoop loop : loops) {
      int timers = loop.stats().pendingTimers();
      if (timers > 0) {
        found.add("loop " + loop.name() + " has pending timers: " + timers);
      }
      int futures = loop.core().unfinishedFutures();
      if (futures > 0) {
        found.add("loop " + loop.name() + " has unfinished futures: " + futures);
      }
    }
    return found;
  }

  /**
   * Closes every loop and ends offloaded work that still waits, without letting time pass. It
   * throws what a callback threw, unless that has been thrown already.
   */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    engine.settle(
        () -> {
          closed = true;
          loops.forEach(EventLoop::quit);
        });
    engine.settle(engine.workers::dismiss);
    engine.failures.rethrow();
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the simulation is closed");
    }
  }
}

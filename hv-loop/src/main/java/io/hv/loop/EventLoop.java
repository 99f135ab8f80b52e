package io.hv.loop;

import io.hv.loop.driver.Driver;
import io.hv.loop.driver.LoopCore;
import io.hv.loop.system.Drivers;
import io.hv.time.TimeSource;
import io.hv.time.TimeStamp;
import io.hv.timer.Schedule;
import io.hv.timer.Scheduler;
import io.hv.timer.Timer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One thread that runs timers, I/O callbacks and tasks, one at a time.
 *
 * <p>Every method is safe from any thread. A callback must not block, and what it throws goes to
 * the error handler while the loop carries on. Once the loop has ended, new tasks and timers are
 * refused with {@link RejectedExecutionException}, and new futures fail with it.
 */
public final class EventLoop implements Scheduler, TimeSource, Executor, AutoCloseable {
  private final Reactor reactor;
  private final Offloads offloads;

  private EventLoop(String name, Driver driver, long spinNanos, Consumer<Throwable> onError) {
    reactor = new Reactor(this, name, driver, spinNanos, onError);
    offloads = new Offloads(reactor);
  }

  /** Makes a loop for a thread of yours to run with {@link #loop}. */
  public static EventLoop create() {
    return builder().create();
  }

  /** Starts a loop on a new thread of that name, which keeps the JVM alive until the loop ends. */
  public static EventLoop start(String name) {
    return builder().name(name).start();
  }

  /** Returns a builder for the name, the error handler and spinning. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the loop that is running the caller, if one is. */
  public static Optional<EventLoop> current() {
    return Optional.ofNullable(Reactor.CURRENT.get());
  }

  /**
   * Runs the loop on this thread until {@link #quit}. Use a platform thread: on epoll, a virtual
   * one keeps its carrier from all other virtual threads, offloaded work included.
   *
   * @throws IllegalStateException if it is running or has run already
   */
  public void loop() {
    if (!reactor.claim()) {
      throw new IllegalStateException("loop " + name() + " is running or has run; make a new one");
    }
    if (Thread.currentThread().isVirtual() && driverName().equals("epoll")) {
      LoggerFactory.getLogger(EventLoop.class)
          .warn("loop {} holds a virtual thread's carrier while it waits; use start()", name());
    }
    reactor.run();
  }

  /**
   * Ends the loop for good after its present turn, without waiting. The tasks already accepted run,
   * connections close, unfinished futures fail and timers are cancelled.
   */
  public void quit() {
    reactor.quit();
  }

  /** Runs a task at once if this is the loop's thread, and otherwise queues it. */
  public void runInLoop(Runnable task) {
    if (reactor.isCurrent()) {
      task.run();
    } else {
      reactor.execute(task);
    }
  }

  /** Queues a task, without taking a lock. Each thread's tasks run in the order it gave them. */
  public void queueInLoop(Runnable task) {
    reactor.execute(task);
  }

  /** The same as {@link #queueInLoop}. */
  @Override
  public void execute(Runnable task) {
    reactor.execute(task);
  }

  /** Runs a task once, when a turn finds nothing else to do or else as the loop ends. */
  public IdleTask runWhenIdle(Runnable task) {
    IdleTask idle = new IdleTask(reactor, Objects.requireNonNull(task, "task"));
    reactor.execute(() -> reactor.idleTasks.add(idle));
    return idle;
  }

  @Override
  public Timer runAt(TimeStamp when, Runnable task) {
    return reactor.timers.runAt(when, task);
  }

  @Override
  public Timer runAfter(Duration delay, Runnable task) {
    return reactor.timers.runAfter(delay, task);
  }

  @Override
  public Timer runEvery(Duration period, Runnable task) {
    return reactor.timers.runEvery(period, task);
  }

  @Override
  public Timer schedule(Schedule schedule, Consumer<Timer> task) {
    return reactor.timers.schedule(schedule, task);
  }

  /**
   * Runs work that may block on a virtual thread, and completes the future on the loop. Neither
   * cancelling the future nor ending the loop interrupts the work.
   */
  public <T extends @Nullable Object> CompletableFuture<T> offload(Callable<T> work) {
    return offloads.start(Objects.requireNonNull(work, "work"));
  }

  /** Returns a future that completes after a delay. Cancelling it frees its timer. */
  public CompletableFuture<Void> delay(Duration delay) {
    LoopFuture<Void> future = new LoopFuture<>(reactor);
    return future.after(delay, () -> future.complete(null));
  }

  /**
   * Returns a future that belongs to this loop, which holds on to it until it finishes.
   *
   * <ul>
   *   <li>It completes on the loop: a result given on another thread shows once the loop has it.
   *   <li>It fails with {@link RejectedExecutionException} if the loop ends first.
   *   <li>{@code orTimeout} and {@code completeOnTimeout} use the loop's timers.
   *   <li>An {@code Async} stage that is given no executor runs on a virtual thread.
   *   <li>Waiting for it, or for a stage derived from it, throws {@link IllegalStateException} on
   *       any loop's thread unless it has finished.
   * </ul>
   *
   * <p>No subclass can change that the result of {@code allOf} or {@code anyOf} is unguarded, that
   * a stage added to a finished future runs at once on the caller's thread, or that a stage
   * composed with a foreign future finishes on that future's thread.
   */
  public <T extends @Nullable Object> CompletableFuture<T> newFuture() {
    return new LoopFuture<T>(reactor).failOnClose();
  }

  @Override
  public TimeStamp now() {
    return reactor.driver().now();
  }

  @Override
  public long nanoTime() {
    return reactor.driver().nanoTime();
  }

  /**
   * Returns {@link #nanoTime} as it was when the present turn began, which costs no clock reading.
   * On other threads it reads the clock.
   */
  public long turnNanoTime() {
    return reactor.turnNanoTime();
  }

  /** Returns secure random numbers, or seeded ones in a simulation. */
  public RandomGenerator random() {
    return reactor.driver().random();
  }

  /** Returns whether this loop is running the caller. */
  public boolean isInLoopThread() {
    return reactor.isCurrent();
  }

  /** Returns the name that its thread and its log lines have. */
  public String name() {
    return reactor.name;
  }

  /** Returns what it waits on: {@code epoll}, {@code nio} or {@code simulated}. */
  public String driverName() {
    return reactor.driver().name();
  }

  /** Returns its figures. Seen from other threads, those of timers are as the last turn ended. */
  public LoopStats stats() {
    return reactor.stats();
  }

  /**
   * Returns a new executor service whose tasks run on this loop. Shutting it down leaves the loop
   * and other such services alone; the loop's end shuts it down. It never interrupts the loop.
   */
  public ScheduledExecutorService asScheduledExecutorService() {
    return new LoopExecutor(this, reactor.ended);
  }

  /**
   * Lets offloaded work finish for at most {@code grace}, then quits. Shut servers down first, as
   * the loop's end cuts their connections.
   *
   * @return a future that completes once the loop has ended
   */
  public CompletableFuture<Void> shutdown(Duration grace) {
    Objects.requireNonNull(grace, "grace");
    reactor.tryInLoop(
        () -> {
          runAfter(grace, this::quit);
          offloads.drain();
        });
    return reactor.ended.copy();
  }

  /**
   * Quits, and waits until every descriptor is free unless the caller is on a loop. If nobody ever
   * ran the loop, its queued tasks run here.
   */
  @Override
  public void close() {
    quit();
    if (reactor.claim()) {
      reactor.run();
    }
    reactor.awaitShutdown(reactor.ended);
  }

  /**
   * For hv's own modules, which alone can see its type.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"})
  public LoopCore core() {
    return reactor;
  }

  @Override
  public String toString() {
    return "EventLoop[" + name() + ", " + driverName() + "]";
  }

  /** The settings of a loop. One builder can make many. */
  public static final class Builder {
    private static final AtomicInteger unnamed = new AtomicInteger();

    private @Nullable String name;
    private @Nullable Consumer<Throwable> onError;
    private long spinNanos;

    private Builder() {}

    /** Names the loop and its thread. A group adds each loop's number. */
    public Builder name(String name) {
      this.name = Objects.requireNonNull(name, "name");
      return this;
    }

    /**
     * Sets what hears, on the loop, of each throw from a callback. The default logs it, or prints
     * it to standard error if SLF4J has no back end.
     */
    public Builder onError(Consumer<Throwable> handler) {
      onError = Objects.requireNonNull(handler, "handler");
      return this;
    }

    /**
     * Makes the loop busy-wait for this long after its last work and before each deadline, which
     * trades a core for latency. It sees I/O and tasks while it does. The default is zero.
     */
    public Builder spin(Duration spin) {
      if (spin.isNegative()) {
        throw new IllegalArgumentException("spin must not be negative, but is " + spin);
      }
      spinNanos = TimeUnit.NANOSECONDS.convert(spin);
      return this;
    }

    /** Makes a loop for a thread of yours to run with {@link EventLoop#loop}. */
    public EventLoop create() {
      return create(Drivers.open());
    }

    /**
     * For hv's own modules, which alone can make a driver.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public EventLoop create(Driver driver) {
      return create(baseName(), driver);
    }

    private EventLoop create(String loopName, Driver driver) {
      Consumer<Throwable> log = error -> Errors.log(error, "a callback on loop {} threw", loopName);
      return new EventLoop(loopName, driver, spinNanos, onError == null ? log : onError);
    }

    /** Starts a loop on a new thread, which keeps the JVM alive until the loop ends. */
    public EventLoop start() {
      return start(baseName());
    }

    private EventLoop start(String loopName) {
      EventLoop loop = create(loopName, Drivers.open());
      loop.reactor.claim();
      Thread.ofPlatform().name(loopName).daemon(false).start(loop.reactor::run);
      return loop;
    }

    /** Starts that many loops, each on a thread of its own. */
    public EventLoopGroup startGroup(int size) {
      String base = baseName();
      return EventLoopGroup.start(size, index -> start(base + "-" + index));
    }

    private String baseName() {
      return name == null ? "hv" + unnamed.incrementAndGet() : name;
    }
  }
}

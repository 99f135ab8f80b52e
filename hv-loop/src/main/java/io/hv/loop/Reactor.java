package io.hv.loop;

import io.hv.loop.driver.Driver;
import io.hv.loop.driver.LoopCore;
import io.hv.timer.TimerQueue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The machinery behind an {@link EventLoop}: its turn, and its end.
 *
 * <pre>
 *   +-> due timers -> ready I/O -> queued tasks -> idle tasks, if that was nothing -> poll --+
 *   +----------------------------------------------------------------------------------------+
 * </pre>
 */
final class Reactor implements LoopCore, TimerQueue.Owner {
  static final ThreadLocal<@Nullable EventLoop> CURRENT = new ThreadLocal<>();

  /** How long timers or tasks may keep the other phases waiting, besides the last callback. */
  private static final Duration PHASE = Duration.ofNanos(250_000);

  /** Bounds the task phase on a simulated clock too, which stands still. */
  private static final int TASKS_PER_TURN = 4096;

  /** Enough for failed stages to clean up. A job that restarts on failure would go on for ever. */
  private static final int CLOSING_ROUNDS = 8;

  final String name;
  final TimerQueue timers;
  final SequencedSet<IdleTask> idleTasks = new LinkedHashSet<>();
  final SequencedSet<LoopFuture<?>> unfinished = new LinkedHashSet<>();
  final LoopFuture<Void> ended = new LoopFuture<>(this);

  private final EventLoop loop;
  private final Driver driver;
  private final Consumer<Throwable> onError;
  private final TaskQueue tasks = new TaskQueue();
  private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
  private final SequencedMap<Class<?>, AutoCloseable> locals = new LinkedHashMap<>();
  private final AtomicBoolean claimed = new AtomicBoolean();
  private final Sleep sleep;
  private final Meter meter;

  /** Not volatile: a thread can find itself here only if it wrote that itself. */
  private @Nullable Thread thread;

  private volatile boolean quitting;
  private int closingRounds;
  private long turnNanos;
  private long lastWorkNanos;

  Reactor(EventLoop loop, String name, Driver driver, long spinNanos, Consumer<Throwable> onError) {
    this.loop = loop;
    this.name = name;
    this.driver = driver;
    this.onError = onError;
    turnNanos = driver.nanoTime();
    lastWorkNanos = turnNanos;
    meter = new Meter(turnNanos);
    timers = new TimerQueue(driver, this);
    sleep = new Sleep(driver, spinNanos, () -> !tasks.isEmpty() || quitting);
    claimed.set(driver.isSimulated());
  }

  /** Takes the one right to call {@link #run}. */
  boolean claim() {
    return claimed.compareAndSet(false, true);
  }

  void run() {
    EventLoop outer = enter();
    Watchdog watchdog = Watchdog.watch(name, meter);
    try {
      while (!quitting) {
        runTurn();
      }
    } finally {
      watchdog.stop();
      end();
      leave(outer);
    }
  }

  @Override
  public boolean turn() {
    if (ended.isDone()) {
      return false;
    }
    EventLoop outer = enter();
    try {
      if (quitting) {
        end();
        return false;
      }
      runTurn();
      return true;
    } finally {
      leave(outer);
    }
  }

  private @Nullable EventLoop enter() {
    EventLoop outer = CURRENT.get();
    CURRENT.set(loop);
    thread = Thread.currentThread();
    return outer;
  }

  private void leave(@Nullable EventLoop outer) {
    thread = null;
    CURRENT.set(outer);
  }

  private void runTurn() {
    turnNanos = driver.nanoTime();
    sleep.end(turnNanos);
    meter.turnBegan(turnNanos);

    boolean worked = runTimers();
    runDeferred();
    worked |= driver.dispatch();
    runDeferred();
    worked |= runTasks();
    if (!worked && !idleTasks.isEmpty()) {
      guarded(idleTasks.removeFirst()::run);
      worked = true;
    }
    runDeferred();

    long now = driver.nanoTime();
    if (worked) {
      lastWorkNanos = now;
    }
    meter.turnEnded(now, worked);
    meter.publish(timers);
    sleep.begin(now, idleTasks.isEmpty() ? timers.nanosUntilNext() : 0, now - lastWorkNanos);
  }

  private boolean runTimers() {
    long runsBefore = timers.runs();
    try {
      timers.runDue(PHASE);
    } catch (Throwable error) {
      report(error);
    }
    return timers.runs() != runsBefore;
  }

  private boolean runTasks() {
    if (tasks.isEmpty()) {
      return false;
    }
    long began = driver.nanoTime();
    for (int count = 1; count <= TASKS_PER_TURN; count++) {
      Runnable task = tasks.poll();
      if (task == null) {
        break;
      }
      guarded(task);
      // The clock costs more than a small task, so it is read less often as they prove small.
      boolean look = count % 64 == 0 || Integer.bitCount(count) == 1;
      if (look && driver.nanoTime() - began > PHASE.toNanos()) {
        break;
      }
    }
    return true;
  }

  private void runDeferred() {
    for (Runnable step = deferred.poll(); step != null; step = deferred.poll()) {
      guarded(step);
    }
  }

  private void guarded(Runnable callback) {
    try {
      callback.run();
    } catch (Throwable error) {
      report(error);
    }
  }

  private void end() {
    quitting = true;
    tasks.close().forEach(this::guarded);
    while (!idleTasks.isEmpty()) {
      guarded(idleTasks.removeFirst()::run);
    }
    // Each of these steps runs callbacks that can leave more for the others.
    runDeferred();
    for (; !locals.isEmpty() || !unfinished.isEmpty(); closingRounds++) {
      while (!locals.isEmpty()) {
        closeLocal();
      }
      for (LoopFuture<?> future : List.copyOf(unfinished)) {
        unfinished.remove(future);
        future.completeExceptionally(closedError());
        runDeferred();
      }
    }
    timers.clear();
    meter.publish(timers);
    guarded(driver::close);
    thread = null;
    ended.complete(null);
  }

  private void closeLocal() {
    var local = locals.lastEntry();
    try {
      local.getValue().close();
    } catch (Throwable error) {
      report(error);
    }
    runDeferred();
    locals.remove(local.getKey());
  }

  boolean refusesFutures() {
    return isCurrent() && closingRounds >= CLOSING_ROUNDS;
  }

  void quit() {
    quitting = true;
    sleep.wake();
  }

  RejectedExecutionException closedError() {
    return new RejectedExecutionException("loop " + name + " has closed");
  }

  @Override
  public boolean isCurrent() {
    return thread == Thread.currentThread();
  }

  @Override
  public void execute(Runnable task) {
    if (!offer(task)) {
      throw closedError();
    }
  }

  @Override
  public boolean offer(Runnable task) {
    boolean accepted = tasks.offer(task);
    sleep.wake();
    return accepted;
  }

  @Override
  public boolean tryInLoop(Runnable step) {
    if (isCurrent()) {
      step.run();
      return true;
    }
    return offer(step);
  }

  long turnNanoTime() {
    return isCurrent() ? turnNanos : driver.nanoTime();
  }

  LoopStats stats() {
    if (isCurrent()) {
      meter.publish(timers);
    }
    return meter.snapshot(driver.nanoTime(), tasks.size());
  }

  @Override
  public Driver driver() {
    return driver;
  }

  @Override
  public void report(Throwable error) {
    try {
      onError.accept(error);
    } catch (Throwable second) {
      Errors.log(second, "the error handler of loop {} threw while it handled {}", name, error);
    }
  }

  @Override
  public void defer(Runnable step) {
    deferred.add(step);
  }

  @Override
  public <T extends AutoCloseable> T local(Class<T> type, Supplier<T> factory) {
    return type.cast(locals.computeIfAbsent(type, _ -> factory.get()));
  }

  @Override
  public CompletableFuture<Void> newShutdownFuture() {
    return new LoopFuture<>(this);
  }

  @Override
  public int unfinishedFutures() {
    return unfinished.size();
  }

  @Override
  public void awaitShutdown(CompletableFuture<Void> shutdown) {
    if (claimed.get() && CURRENT.get() == null) {
      shutdown.join();
    }
  }
}

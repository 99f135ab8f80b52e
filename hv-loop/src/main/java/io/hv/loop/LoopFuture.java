package io.hv.loop;

import io.hv.loop.driver.Driver;
import io.hv.timer.Timer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A future that keeps the promises of {@link EventLoop#newFuture}, as do its stages. */
final class LoopFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private record Outcome<T>(@Nullable T value, @Nullable Throwable failure) {}

  private final Reactor reactor;

  /** Decided on any thread, and then published on the loop's. */
  private final AtomicReference<@Nullable Outcome<T>> outcome = new AtomicReference<>();

  LoopFuture(Reactor reactor) {
    this.reactor = reactor;
  }

  /** Makes the end of the loop fail this future, which is no derived stage. */
  LoopFuture<T> failOnClose() {
    Runnable enrol =
        () -> {
          if (!super.isDone()) {
            reactor.unfinished.add(this);
          }
        };
    if (reactor.refusesFutures() || !reactor.tryInLoop(enrol)) {
      completeExceptionally(reactor.closedError());
    }
    return this;
  }

  @Override
  public boolean complete(@Nullable T value) {
    return decide(new Outcome<>(value, null));
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    return decide(new Outcome<>(null, Objects.requireNonNull(failure, "failure")));
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return (!isDone() && completeExceptionally(new CancellationException())) || isCancelled();
  }

  private boolean decide(Outcome<T> proposed) {
    if (super.isDone() || !outcome.compareAndSet(null, proposed)) {
      return false;
    }
    if (!reactor.tryInLoop(() -> publish(proposed))) {
      publish(proposed);
    }
    return true;
  }

  private void publish(Outcome<T> decided) {
    if (reactor.isCurrent() && !reactor.unfinished.isEmpty()) {
      reactor.unfinished.remove(this);
    }
    if (decided.failure != null) {
      super.completeExceptionally(decided.failure);
    } else {
      super.complete(decided.value);
    }
  }

  /** Future promises that this holds as soon as cancel returns, before the loop has heard. */
  @Override
  public boolean isCancelled() {
    Outcome<T> decided = outcome.get();
    return super.isDone()
        ? super.isCancelled()
        : decided != null && decided.failure instanceof CancellationException;
  }

  @Override
  public boolean isDone() {
    return super.isDone() || isCancelled();
  }

  @Override
  public boolean isCompletedExceptionally() {
    return isCancelled() || super.isCompletedExceptionally();
  }

  @Override
  public State state() {
    return isCancelled() ? State.CANCELLED : super.state();
  }

  @Override
  public T getNow(T valueIfAbsent) {
    return isDone() ? join() : valueIfAbsent;
  }

  /** Unlike the common pool, offloaded work may block, and a simulation waits for it. */
  @Override
  public Executor defaultExecutor() {
    return reactor.driver()::offload;
  }

  /** The inherited method would set the result behind the loop's back. */
  @Override
  public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
    supplyAsync(supplier, executor)
        .whenComplete((value, failure) -> decide(new Outcome<>(value, failure)));
    return this;
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new LoopFuture<>(reactor);
  }

  @Override
  public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
    Duration limit = Duration.ofNanos(unit.toNanos(timeout));
    return after(
        limit, () -> completeExceptionally(new TimeoutException("no result within " + limit)));
  }

  @Override
  public CompletableFuture<T> completeOnTimeout(@Nullable T value, long timeout, TimeUnit unit) {
    return after(Duration.ofNanos(unit.toNanos(timeout)), () -> complete(value));
  }

  /** Runs an action after a delay, unless this has finished by then. */
  LoopFuture<T> after(Duration delay, Runnable action) {
    if (isDone()) {
      return this;
    }
    if (reactor.refusesFutures()) {
      completeExceptionally(reactor.closedError());
      return this;
    }
    try {
      Timer timer = reactor.timers.runAfter(delay, action);
      // A stage can finish without passing through publish, so a root stands in for it.
      LoopFuture<Void> waiting = new LoopFuture<Void>(reactor).failOnClose();
      waiting.whenComplete(
          (_, closed) -> {
            timer.cancel();
            if (closed != null) {
              completeExceptionally(closed);
            }
          });
      whenComplete((_, _) -> waiting.complete(null));
    } catch (RejectedExecutionException closed) {
      completeExceptionally(closed);
    }
    return this;
  }

  @Override
  public T join() {
    prepareToWait(Driver.FOREVER);
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    prepareToWait(Driver.FOREVER);
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return super.get(prepareToWait(unit.toNanos(timeout)), TimeUnit.NANOSECONDS);
  }

  /** Returns how long there is left to wait in real time. */
  private long prepareToWait(long timeoutNanos) {
    if (super.isDone()) {
      return 0;
    }
    if (isCancelled()) {
      throw new CancellationException();
    }
    refuseToBlockALoop();
    if (!reactor.driver().isSimulated()) {
      return timeoutNanos;
    }
    reactor.driver().simulateWait(super::isDone, timeoutNanos);
    return 0;
  }

  static void refuseToBlockALoop() {
    EventLoop current = Reactor.CURRENT.get();
    if (current != null) {
      throw new IllegalStateException(
          "cannot wait for a future on loop "
              + current.name()
              + ": continue with thenAccept, or wait inside offload()");
    }
  }
}

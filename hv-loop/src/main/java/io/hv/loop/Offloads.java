package io.hv.loop;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Starts a loop's blocking work and counts it, so that a shutdown can wait. Any thread. */
final class Offloads {
  private final AtomicInteger running = new AtomicInteger();
  private final Reactor reactor;
  private volatile boolean quitWhenDone;

  Offloads(Reactor reactor) {
    this.reactor = reactor;
  }

  <T extends @Nullable Object> CompletableFuture<T> start(Callable<T> work) {
    LoopFuture<T> result = new LoopFuture<T>(reactor).failOnClose();
    if (!result.isDone()) {
      running.incrementAndGet();
      reactor.driver().offload(() -> run(work, result));
    }
    return result;
  }

  private <T extends @Nullable Object> void run(Callable<T> work, LoopFuture<T> result) {
    try {
      result.complete(work.call());
    } catch (Throwable failure) {
      result.completeExceptionally(failure);
    }
    // Queued behind the result, whose stages may offload the next step of the same job.
    reactor.tryInLoop(
        () -> {
          running.decrementAndGet();
          quitIfDone();
        });
  }

  /** Quits the loop once no work is left. */
  void drain() {
    quitWhenDone = true;
    quitIfDone();
  }

  private void quitIfDone() {
    if (quitWhenDone && running.get() == 0) {
      reactor.quit();
    }
  }
}

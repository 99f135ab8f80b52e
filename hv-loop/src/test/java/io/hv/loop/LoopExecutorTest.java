package io.hv.loop;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoopExecutorTest {
  @AutoClose private final EventLoop loop = EventLoop.start("executor");
  private final ScheduledExecutorService executor = loop.asScheduledExecutorService();

  @Test
  void runsEveryKindOfTaskOnTheLoop() throws Exception {
    Callable<Boolean> onLoop = loop::isInLoopThread;
    assertThat(executor.submit(onLoop).get()).isTrue();
    assertThat(executor.schedule(onLoop, 1, MILLISECONDS).get()).isTrue();
    assertThat(executor.invokeAny(List.of(onLoop))).isTrue();
    assertThat(executor.invokeAll(List.of(onLoop, onLoop))).allMatch(Future::resultNow);
  }

  @Test
  void aPeriodicTaskEndsAtItsFirstThrow() {
    AtomicInteger runs = new AtomicInteger();
    Runnable task =
        () -> {
          if (runs.incrementAndGet() % 3 == 0) {
            throw new IllegalStateException("third");
          }
        };
    assertThatThrownBy(executor.scheduleAtFixedRate(task, 0, 1, MILLISECONDS)::get)
        .hasRootCauseMessage("third");
    assertThatThrownBy(executor.scheduleWithFixedDelay(task, 0, 1, MILLISECONDS)::get)
        .hasRootCauseMessage("third");
    await().until(() -> loop.stats().pendingTimers() == 0);
    assertThat(runs).hasValue(6);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> executor.scheduleAtFixedRate(task, 0, 0, DAYS));
  }

  @Test
  void futuresSortByDelayAndFreeTheirTimerWhenCancelled() {
    ScheduledFuture<?> near = executor.schedule(() -> {}, 2, DAYS);
    ScheduledFuture<?> far = executor.schedule(() -> {}, Long.MAX_VALUE, DAYS);
    assertThat(near.getDelay(HOURS)).isBetween(47L, 48L);
    assertThat(near.compareTo(far)).isNegative();
    await().until(() -> loop.stats().pendingTimers() == 2);
    assertThat(far.cancel(true)).isTrue();
    assertThatThrownBy(far::get).isInstanceOf(CancellationException.class);
    await().until(() -> loop.stats().pendingTimers() == 1);
  }

  @Test
  void shutdownRunsDelayedTasksEndsPeriodicOnesAndSparesTheLoop() throws Exception {
    Future<String> delayed = executor.schedule(() -> "ran", 20, MILLISECONDS);
    Future<?> periodic = executor.scheduleAtFixedRate(() -> {}, 0, 1, MILLISECONDS);
    executor.shutdown();
    assertThatThrownBy(() -> executor.execute(() -> {}))
        .isInstanceOf(RejectedExecutionException.class);
    assertThat(executor.awaitTermination(1, DAYS)).isTrue();
    assertThat(delayed.resultNow()).isEqualTo("ran");
    assertThat(periodic.isCancelled()).isTrue();
    assertThat(loop.asScheduledExecutorService().submit(() -> 1).get()).isOne();
  }

  @Test
  void shutdownNowHandsBackWhatHadNotStarted() throws Exception {
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    AtomicInteger runs = new AtomicInteger();
    Runnable queued = runs::incrementAndGet;
    executor.execute(
        () -> {
          started.complete(null);
          gate.join();
        });
    executor.execute(queued);
    started.join();
    assertThat(executor.shutdownNow()).containsExactly(queued);
    assertThat(executor.awaitTermination(1, MILLISECONDS)).isFalse();
    gate.complete(null);
    assertThat(executor.awaitTermination(1, DAYS)).isTrue();
    loop.close();
    assertThat(runs).hasValue(0);
  }

  @Test
  void theEndOfTheLoopCancelsAndTerminates() {
    Future<?> pending = executor.schedule(() -> {}, 1, DAYS);
    loop.close();
    assertThat(pending.isCancelled()).isTrue();
    assertThat(executor.isShutdown() && executor.isTerminated()).isTrue();
    assertThatThrownBy(() -> executor.schedule(() -> {}, 1, DAYS))
        .isInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void waitingOnTheLoopThrowsInsteadOfHanging() {
    Future<?> outer = executor.submit(() -> executor.submit(() -> 1).get());
    assertThatThrownBy(outer::get).hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void shutdownNowWorksOnTheLoopItself() {
    Runnable first = () -> {};
    Runnable second = () -> {};
    CompletableFuture<List<Runnable>> unstarted =
        CompletableFuture.supplyAsync(
            () -> {
              executor.execute(first);
              executor.execute(second);
              return executor.shutdownNow();
            },
            loop);
    assertThat(unstarted.join()).containsExactly(first, second);
    assertThat(executor.isTerminated()).isTrue();
  }

  @Test
  void aRefusedTaskIsNotKept() {
    executor.shutdown();
    assertFreed(refusedBy(executor::submit));

    ScheduledExecutorService orphan = loop.asScheduledExecutorService();
    loop.close();
    assertFreed(refusedBy(orphan::execute));
    assertThat(orphan.shutdownNow()).isEmpty();
  }

  private static WeakReference<Runnable> refusedBy(Consumer<Runnable> submit) {
    Runnable task = new AtomicInteger()::incrementAndGet;
    assertThatThrownBy(() -> submit.accept(task)).isInstanceOf(RejectedExecutionException.class);
    return new WeakReference<>(task);
  }

  private static void assertFreed(WeakReference<?> reference) {
    await()
        .until(
            () -> {
              System.gc();
              return reference.refersTo(null);
            });
  }
}

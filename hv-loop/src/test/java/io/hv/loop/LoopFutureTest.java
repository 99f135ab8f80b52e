package io.hv.loop;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoopFutureTest {
  @AutoClose private final EventLoop loop = EventLoop.start("futures");

  @Test
  void completesOnTheLoopWhoeverGivesTheResult() {
    CompletableFuture<String> future = loop.newFuture();
    CompletableFuture<Boolean> onLoop = future.thenApply(_ -> loop.isInLoopThread());
    assertThat(future.complete("first")).isTrue();
    assertThat(future.complete("second")).isFalse();
    assertThat(onLoop.join()).isTrue();
    assertThat(future.join()).isEqualTo("first");
  }

  @Test
  void offloadRunsOnAVirtualThreadAndPassesFailuresOn() {
    assertThat(loop.offload(() -> Thread.currentThread().isVirtual()).join()).isTrue();
    IOException failure = new IOException("disk");
    CompletableFuture<Object> failed =
        loop.offload(
            () -> {
              throw failure;
            });
    assertThatThrownBy(failed::join).cause().isSameAs(failure);
  }

  @Test
  void waitingOnAnyLoopThrowsInsteadOfHanging() {
    CompletableFuture<String> stage = loop.<String>newFuture().thenApply(String::trim);
    try (EventLoop other = EventLoop.start("other")) {
      for (EventLoop waiter : List.of(loop, other)) {
        assertThatThrownBy(CompletableFuture.supplyAsync(stage::join, waiter)::join)
            .hasCauseInstanceOf(IllegalStateException.class)
            .hasMessageContaining("cannot wait for a future on loop " + waiter.name());
      }
    }
  }

  @Test
  void theEndOfTheLoopFailsWhatIsUnfinished() {
    List<CompletableFuture<?>> futures =
        List.of(
            loop.newFuture(),
            loop.delay(ofDays(1)),
            loop.delay(ofMillis(0)).thenCompose(_ -> new CompletableFuture<>()).orTimeout(1, DAYS));
    loop.close();
    assertThat(futures)
        .allSatisfy(
            future ->
                assertThatThrownBy(future::join)
                    .hasCauseInstanceOf(RejectedExecutionException.class));
    assertThat(loop.offload(() -> 1)).isCompletedExceptionally();
    assertThat(loop.delay(ofMillis(1))).isCompletedExceptionally();
  }

  @Test
  void timeoutsAreTimersOfTheLoop() {
    assertThatThrownBy(loop.newFuture().orTimeout(1, MILLISECONDS)::join)
        .hasCauseInstanceOf(TimeoutException.class);
    assertThat(loop.newFuture().completeOnTimeout("late", 1, MILLISECONDS).join())
        .isEqualTo("late");

    CompletableFuture<Object> answered = loop.newFuture().orTimeout(1, DAYS);
    CompletableFuture<Void> delay = loop.delay(ofDays(1));
    await().until(() -> loop.stats().pendingTimers() == 2);
    answered.complete("in time");
    assertThat(delay.cancel(false) && delay.isCancelled() && delay.isDone()).isTrue();
    await().until(() -> loop.stats().pendingTimers() == 0);
  }

  @Test
  void shutdownWaitsForAChainOfOffloadedWork() {
    CompletableFuture<String> gate = new CompletableFuture<>();
    CompletableFuture<String> chain =
        loop.offload(gate::join).thenCompose(first -> loop.offload(() -> first + " two"));
    CompletableFuture<Void> ended = loop.shutdown(ofDays(1));
    loop.delay(ofMillis(5)).join();
    assertThat(ended).isNotDone();
    gate.complete("one");
    ended.join();
    assertThat(chain).isCompletedWithValue("one two");
  }

  @Test
  void shutdownGivesUpAfterTheGrace() {
    CompletableFuture<String> gate = new CompletableFuture<>();
    CompletableFuture<String> stuck = loop.offload(gate::join);
    loop.shutdown(ofMillis(5)).join();
    assertThat(stuck).isCompletedExceptionally();
    gate.complete("too late");
  }

  @Test
  void aCancelShowsInEveryWayBeforeTheLoopHasHeard() {
    try (EventLoop notRunning = EventLoop.create()) {
      CompletableFuture<String> future = notRunning.newFuture();
      assertThat(future.cancel(false)).isTrue();
      assertThat(future.state()).isEqualTo(Future.State.CANCELLED);
      assertThat(future.isCompletedExceptionally()).isTrue();
      assertThatThrownBy(() -> future.getNow("none")).isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void completeAsyncCompletesOnTheLoop() {
    CompletableFuture<String> future = loop.newFuture();
    CompletableFuture<Boolean> onLoop = future.thenApply(_ -> loop.isInLoopThread());
    future.completeAsync(() -> "done", Runnable::run);
    assertThat(onLoop.join()).isTrue();
    assertThat(future).isCompletedWithValue("done");
  }

  @Test
  void aJobThatStartsAgainAfterEachFailureDoesNotKeepTheLoopFromEnding() {
    repeat(() -> loop.delay(ofDays(1)));
    repeat(loop::newFuture);
    loop.quit();
    await().until(loop.shutdown(ofDays(1))::isDone);
  }

  private static void repeat(Supplier<CompletableFuture<?>> job) {
    job.get().whenComplete((_, _) -> repeat(job));
  }

  @Test
  void aStageThatTheEndOfTheLoopFailsCanStillOffloadItsCleanUp() {
    CompletableFuture<String> cleaned = new CompletableFuture<>();
    loop.newFuture().whenComplete((_, _) -> loop.offload(() -> cleaned.complete("yes")));
    loop.close();
    assertThat(cleaned.join()).isEqualTo("yes");
  }
}

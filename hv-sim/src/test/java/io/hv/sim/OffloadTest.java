package io.hv.sim;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.loop.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OffloadTest {
  @AutoClose private final Simulation sim = Simulation.seeded(7);
  private final EventLoop loop = sim.loop("app");

  @Test
  void workHasItsOwnThreadAndTakesNoTime() {
    Thread thread = sim.await(loop.offload(Thread::currentThread));

    assertThat(thread).isNotSameAs(Thread.currentThread());
    assertThat(sim.await(loop.offload(EventLoop::current))).isEmpty();
    assertThat(sim.elapsed()).isZero();
  }

  @Test
  void anAsyncStageIsOffloadedWorkToo() {
    CompletableFuture<Long> seconds =
        loop.delay(ofSeconds(1))
            .thenRunAsync(() -> loop.delay(ofSeconds(2)).join())
            .thenApply(_ -> sim.elapsed().toSeconds());

    assertThat(sim.await(seconds)).isEqualTo(3);
  }

  @Test
  void invokeAnyRunsTheSimulationWhileItWaits() throws Exception {
    Callable<String> fails =
        () -> {
          throw new IllegalStateException("no answer");
        };
    ExecutorService executor = loop.asScheduledExecutorService();

    assertThat(executor.invokeAny(List.of(fails, () -> "answer"))).isEqualTo("answer");
    assertThatThrownBy(() -> executor.invokeAny(List.of(fails, fails)))
        .isInstanceOf(ExecutionException.class)
        .hasRootCauseMessage("no answer");
  }

  @Test
  void workYieldsWhileItWaitsForHv() {
    List<String> steps = new ArrayList<>();
    for (int seconds : List.of(2, 3)) {
      loop.offload(
          () -> {
            for (int i = 0; i < 2; i++) {
              loop.delay(ofSeconds(seconds)).join();
              steps.add(seconds + " at " + sim.elapsed().toSeconds());
            }
            return null;
          });
    }

    sim.runFor(ofSeconds(10));

    assertThat(steps).containsExactly("2 at 2", "3 at 3", "2 at 4", "3 at 6");
  }

  @Test
  void aTimedWaitEndsOnTheSimulatedClock() {
    CompletableFuture<Object> work = loop.offload(() -> loop.newFuture().get(1, TimeUnit.HOURS));

    assertThatThrownBy(() -> sim.await(work)).hasCauseInstanceOf(TimeoutException.class);
    assertThat(sim.elapsed()).isEqualTo(ofHours(1));
  }

  @Test
  void aWaitThatCanNeverEndNamesWorkThatIsStuckToo() {
    assertThatThrownBy(() -> sim.await(loop.offload(() -> loop.newFuture().join())))
        .hasMessageContainingAll("can never end", "work offloaded by loop app is waiting");
  }

  @Test
  void workThatBlocksOnAnythingElseFailsWithItsStack() {
    try (Simulation impatient = new Simulation(7, ofMillis(20))) {
      CountDownLatch never = new CountDownLatch(1);
      impatient.loop("app").offload(() -> never.await(1, TimeUnit.DAYS));

      // Under load the thread may not have got as far as the latch, but it is not the test's.
      assertThatThrownBy(() -> impatient.runFor(ZERO))
          .isInstanceOf(AssertionError.class)
          .hasMessageContainingAll("work offloaded by loop app", "20 ms of real time", "seed 7")
          .extracting(error -> List.of(error.getStackTrace()).toString())
          .asString()
          .doesNotContain("runFor");
    }
  }

  @Test
  void closeEndsWorkThatStillWaits() throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    loop.offload(
        () -> {
          threads.add(Thread.currentThread());
          return sim.await(new CompletableFuture<>());
        });
    sim.runFor(ZERO);

    sim.close();

    assertThat(threads.getFirst().join(ofSeconds(60))).isTrue();
  }

  @Test
  void shutdownWaitsForWork() {
    loop.offload(() -> loop.delay(ofSeconds(3)).join());

    sim.await(loop.shutdown(ofHours(1)));

    assertThat(sim.elapsed()).isEqualTo(ofSeconds(3));
  }
}

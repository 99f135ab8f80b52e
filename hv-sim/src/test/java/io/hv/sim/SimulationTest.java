package io.hv.sim;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.loop.EventLoop;
import io.hv.time.TimeStamp;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SimulationTest {
  @AutoClose private final Simulation sim = Simulation.seeded(42);
  private final EventLoop loop = sim.loop("app");
  private final List<Duration> ran = new ArrayList<>();
  private boolean stopped;

  private void note() {
    ran.add(sim.elapsed());
  }

  @Test
  void leftoversNameWhatIsStillAlive() throws IOException {
    InetSocketAddress address = new InetSocketAddress(Host.LOOPBACK, 7);
    var listener = loop.core().driver().listen(address, Map.of());
    CompletableFuture<Void> gate = loop.newFuture();
    loop.offload(gate::join);
    loop.runAfter(ofSeconds(1), () -> gate.complete(null));

    sim.runFor(ZERO);
    assertThat(sim.leftovers())
        .containsExactly(
            "work offloaded by loop app is waiting",
            "loop app has a listener on /127.0.0.1:7",
            "loop app has pending timers: 1",
            "loop app has unfinished futures: 2");

    listener.close();
    sim.runFor(ofSeconds(1));
    assertThat(sim.leftovers()).isEmpty();
  }

  @Test
  void timersRunAtTheirExactNanosecond() {
    loop.runAfter(ofDays(365), this::note);
    loop.runAfter(ofNanos(1_900_001), this::note);

    sim.runFor(ofDays(400));

    assertThat(ran).containsExactly(ofNanos(1_900_001), ofDays(365));
    assertThat(sim.elapsed()).isEqualTo(ofDays(400));
    assertThat(loop.now().toInstant()).isEqualTo("2031-02-05T00:00:00Z");
  }

  @Test
  void runForIncludesItsLastInstantAndNoMore() {
    loop.runAfter(ofSeconds(1), () -> loop.execute(this::note));
    loop.runAfter(ofSeconds(1).plusNanos(1), this::note);

    sim.runFor(ofSeconds(1));

    assertThat(ran).containsExactly(ofSeconds(1));
  }

  @Test
  void nothingRunsBetweenCalls() {
    loop.execute(this::note);
    assertThat(ran).isEmpty();

    sim.runFor(ZERO);
    assertThat(ran).containsExactly(ZERO);
  }

  @Test
  void runUntilStopsAsSoonAsTheConditionHolds() {
    loop.runEvery(ofMinutes(1), this::note);

    sim.runUntil(() -> ran.size() == 3);

    assertThat(sim.elapsed()).isEqualTo(ofMinutes(3));
  }

  @Test
  void theCurrentLoopIsTheOneWhoseTurnItIs() {
    List<String> seen = new ArrayList<>();
    for (EventLoop each : sim.loops("app", 2).loops()) {
      each.execute(
          () ->
              seen.add(
                  "%s %s %s"
                      .formatted(
                          EventLoop.current().orElseThrow().name(),
                          each.isInLoopThread(),
                          loop.isInLoopThread())));
    }

    sim.runFor(ZERO);

    assertThat(seen).containsExactlyInAnyOrder("app-2 true false", "app-3 true false");
    assertThat(EventLoop.current()).isEmpty();
  }

  @Test
  void theSeedDecidesRandomNumbersAndTheOrderOfTurns() {
    assertThat(race(1)).containsExactlyEntriesOf(race(1));
    assertThat(race(1).keySet()).doesNotContainAnyElementsOf(race(2).keySet());
    assertThat(List.copyOf(race(1).values())).isNotEqualTo(List.copyOf(race(2).values()));
  }

  private static Map<Long, String> race(long seed) {
    Map<Long, String> drawn = new LinkedHashMap<>();
    try (Simulation other = Simulation.seeded(seed)) {
      for (EventLoop each : other.loops("app", 10).loops()) {
        each.execute(() -> drawn.put(each.random().nextLong(), each.name()));
      }
      other.runFor(ZERO);
    }
    return drawn;
  }

  @Test
  void aCallbacksThrowIsRethrownOnceWithSeedAndTime() {
    RuntimeException boom = new IllegalStateException("boom");
    loop.runAfter(
        ofSeconds(90),
        () -> {
          throw boom;
        });

    assertThatThrownBy(() -> sim.runFor(ofHours(1))).isSameAs(boom);

    assertThat(boom.getSuppressed()[0])
        .hasMessage("thrown by loop app (seed 42, simulated time PT1M30S)");
    sim.runFor(ofHours(1));
  }

  @Test
  void aCheckedThrowBecomesTheCauseOfAFailure() {
    IOException cause = new IOException("disk");
    loop.execute(() -> loop.core().report(cause));

    assertThatThrownBy(() -> sim.runFor(ZERO))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("seed 42")
        .hasCause(cause);
  }

  @Test
  void closeThrowsWhatNoRunHasReported() {
    loop.execute(() -> Integer.parseInt("late"));

    assertThatThrownBy(sim::close).isInstanceOf(NumberFormatException.class);
  }

  @Test
  void awaitGivesAFailureItsSeedAndTime() {
    CompletableFuture<String> late = loop.<String>newFuture().orTimeout(5, TimeUnit.SECONDS);

    assertThatThrownBy(() -> sim.await(late))
        .isInstanceOf(CompletionException.class)
        .hasMessageEndingWith("(seed 42, simulated time PT5S)")
        .hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void awaitReportsACancellation() {
    CompletableFuture<Void> future = loop.delay(ofHours(1));
    future.cancel(false);

    assertThatThrownBy(() -> sim.await(future)).isInstanceOf(CancellationException.class);
  }

  @Test
  void aWaitThatCanNeverEndFails() {
    loop.runAfter(ofSeconds(3), this::note);

    assertThatThrownBy(() -> sim.await(loop.newFuture()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("can never end")
        .hasMessageContaining("seed 42, simulated time PT3S");
  }

  @Test
  void aWaitFailsAfterOneDay() {
    loop.runEvery(ofHours(1), this::note);

    assertThatThrownBy(() -> loop.newFuture().join())
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("one simulated day (seed 42, simulated time PT24H)");
  }

  @Test
  void waitingOnAFutureRunsTheSimulation() {
    CompletableFuture<String> answer = loop.delay(ofHours(2)).thenApply(_ -> "late");

    assertThatThrownBy(() -> answer.get(1, TimeUnit.HOURS)).isInstanceOf(TimeoutException.class);
    assertThat(sim.elapsed()).isEqualTo(ofHours(1));
    assertThat(answer.join()).isEqualTo("late");
    assertThat(sim.elapsed()).isEqualTo(ofHours(2));
  }

  @Test
  void aTaskThatRequeuesItselfFailsInsteadOfHanging() {
    loop.execute(this::requeue);

    assertThatThrownBy(() -> sim.runFor(ofSeconds(1)))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("time stands still", "loop app", "seed 42");
    stopped = true;
  }

  private void requeue() {
    if (!stopped) {
      loop.execute(this::requeue);
    }
  }

  @Test
  void loopsThatKeepEachOtherBusyFailInsteadOfHanging() {
    bounce(loop, sim.loop("other"));

    assertThatThrownBy(() -> sim.runFor(ofSeconds(1))).hasMessageContaining("time stands still");
    stopped = true;
  }

  private void bounce(EventLoop to, EventLoop from) {
    if (!stopped) {
      to.execute(() -> bounce(from, to));
    }
  }

  @Test
  void anInterruptEndsARun() {
    loop.runAfter(ofSeconds(1), Thread.currentThread()::interrupt);

    assertThatThrownBy(() -> sim.runFor(ofDays(1)))
        .hasMessageContaining("interrupted (seed 42, simulated time PT1S)");
  }

  @Test
  void aCallbackCannotRunTheSimulation() {
    loop.execute(() -> sim.runFor(ofSeconds(1)));

    assertThatThrownBy(() -> sim.runFor(ZERO))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("not from a callback");
  }

  @Test
  void aClockStepMovesOneHostsWallTimersOnly() {
    EventLoop other = sim.loop("other");
    List<String> order = new ArrayList<>();
    TimeStamp target = sim.now().plus(ofHours(2));
    loop.runAt(target, () -> order.add("stepped " + sim.elapsed()));
    other.runAt(target, () -> order.add("other " + sim.elapsed()));
    loop.runAfter(ofMinutes(90), () -> order.add("delay " + sim.elapsed()));
    sim.runFor(ofMinutes(10));

    sim.stepWallClock("app", ofHours(1));
    sim.runFor(ofHours(2));

    assertThat(order).containsExactly("stepped PT1H", "delay PT1H30M", "other PT2H");
  }

  @Test
  void setWallClockSetsEveryHost() {
    TimeStamp stamp = TimeStamp.of(Instant.parse("2022-03-27T00:59:00Z"));
    sim.runFor(ofNanos(1_234_567));
    sim.stepWallClock("app", ofHours(-1));

    sim.setWallClock(stamp);

    assertThat(List.of(sim.now(), loop.now(), sim.loop("new").now())).containsOnly(stamp);
    assertThat(loop.nanoTime()).isEqualTo(1_234_567);
  }

  @Test
  void closingOneLoopLeavesTheOthersRunning() {
    sim.loop("other").runAfter(ofSeconds(1), this::note);
    loop.runAfter(ofSeconds(2), this::note);

    loop.close();
    sim.runFor(ofSeconds(5));

    assertThat(ran).containsExactly(ofSeconds(1));
  }

  @Test
  void closeEndsEveryLoop() {
    CompletableFuture<Void> pending = loop.delay(ofHours(1));

    sim.close();

    assertThat(pending).isCompletedExceptionally();
    assertThatThrownBy(() -> loop.execute(this::note))
        .isInstanceOf(RejectedExecutionException.class);
    assertThatThrownBy(() -> sim.runFor(ZERO)).hasMessage("the simulation is closed");
  }

  @Test
  void badArgumentsAreNamed() {
    assertThatThrownBy(() -> sim.runFor(ofSeconds(-1))).hasMessageContaining("negative: PT-1S");
    assertThatThrownBy(() -> sim.runFor(ChronoUnit.FOREVER.getDuration()))
        .hasMessageContaining("292 years");
    assertThatThrownBy(() -> sim.loops("app", 0)).hasMessageContaining("not 0");
    assertThatThrownBy(() -> sim.network().partition("app", "ap"))
        .hasMessageContaining("no host is named \"ap\": the hosts are [app]");
    assertThatThrownBy(() -> sim.network().partition("app", "APP")).hasMessageContaining("itself");
    assertThatThrownBy(() -> sim.network().latency(ofSeconds(2), ofSeconds(1)))
        .hasMessageContaining("smaller first");
    assertThatThrownBy(() -> sim.network().datagramLoss(Double.NaN)).hasMessageContaining("NaN");
    assertThatThrownBy(() -> sim.network().addresses("db", "10.0.0.1"))
        .hasMessageContaining("belongs to app");
  }
}

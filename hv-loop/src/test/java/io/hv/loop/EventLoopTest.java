package io.hv.loop;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hv.timer.Timer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EventLoopTest {
  private final List<Throwable> errors = new CopyOnWriteArrayList<>();
  private final List<String> ran = new CopyOnWriteArrayList<>();

  @AutoClose
  private final EventLoop loop = EventLoop.builder().name("tested").onError(errors::add).start();

  private static void onThreads(int count, Runnable body) {
    IntStream.range(0, count)
        .mapToObj(_ -> CompletableFuture.runAsync(body, Thread.ofPlatform()::start))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void runsOnTheCallingThreadUntilQuit() {
    try (EventLoop own = EventLoop.create()) {
      own.runAfter(ofMillis(2), own::quit);
      own.runAfter(ofDays(1), () -> ran.add("never"));
      own.queueInLoop(() -> ran.add(Thread.currentThread().getName()));
      own.loop();
      assertThat(ran).containsExactly(Thread.currentThread().getName());
      assertThat(EventLoop.current()).isEmpty();
      assertThatIllegalStateException().isThrownBy(own::loop);
    }
  }

  @Test
  void quitBeforeLoopStillRunsWhatWasAccepted() {
    try (EventLoop own = EventLoop.create()) {
      own.queueInLoop(() -> ran.add("task"));
      own.runWhenIdle(() -> ran.add("idle"));
      own.quit();
      own.loop();
      assertThat(ran).containsExactly("task", "idle");
      assertThatThrownBy(() -> own.execute(() -> {}))
          .isInstanceOf(RejectedExecutionException.class);
      assertThatThrownBy(() -> own.runAfter(ZERO, () -> {}))
          .isInstanceOf(RejectedExecutionException.class);
    }
  }

  @Test
  void closingALoopThatNeverRanRunsItsTasksAndCancelsItsTimers() {
    EventLoop own = EventLoop.create();
    Timer timer = own.runAfter(ofDays(1), () -> ran.add("timer"));
    own.execute(() -> ran.add("task"));
    own.close();
    assertThat(ran).containsExactly("task");
    assertThat(timer.isActive()).isFalse();
    assertThat(timer.cancel()).isFalse();
  }

  @Test
  void runInLoopAloneRunsAtOnce() {
    loop.execute(
        () -> {
          loop.queueInLoop(() -> ran.add("queued"));
          loop.runInLoop(() -> ran.add("at once on " + EventLoop.current().orElseThrow().name()));
          ran.add("after");
        });
    await().until(() -> ran.size() == 3);
    assertThat(ran).containsExactly("at once on tested", "after", "queued");
    assertThat(loop.isInLoopThread()).isFalse();
  }

  @Test
  void eachThreadsTasksKeepTheirOrder() {
    AtomicInteger inOrder = new AtomicInteger();
    onThreads(
        4,
        () -> {
          int[] next = {0};
          for (int i = 0; i < 50_000; i++) {
            int number = i;
            loop.execute(() -> inOrder.addAndGet(next[0]++ == number ? 1 : 0));
          }
        });
    loop.close();
    assertThat(inOrder).hasValue(200_000);
  }

  @Test
  void everyTaskIsRunOrRefusedWhileTheLoopQuits() {
    for (int round = 0; round < 100; round++) {
      EventLoop quitting = EventLoop.start("quitting");
      AtomicInteger run = new AtomicInteger();
      AtomicInteger refused = new AtomicInteger();
      Runnable task =
          () -> {
            if (run.incrementAndGet() == 100) {
              quitting.quit();
            }
          };
      onThreads(
          3,
          () -> {
            for (int i = 0; i < 1000; i++) {
              try {
                quitting.execute(task);
              } catch (RejectedExecutionException e) {
                refused.incrementAndGet();
              }
            }
          });
      quitting.close();
      assertThat(run.get() + refused.get()).isEqualTo(3000);
    }
  }

  @Test
  void taskThatArrivesAsTheLoopFallsAsleepRuns() {
    for (int i = 0; i < 5_000; i++) {
      assertThat(CompletableFuture.supplyAsync(loop::isInLoopThread, loop).join()).isTrue();
    }
  }

  @Test
  void timersNeverRunEarly() {
    List<CompletableFuture<Long>> lateness = new ArrayList<>();
    for (long nanos = 1; nanos < 5_000_000; nanos += 95_000) {
      CompletableFuture<Long> late = new CompletableFuture<>();
      long due = System.nanoTime() + nanos;
      loop.runAfter(ofNanos(nanos), () -> late.complete(System.nanoTime() - due));
      lateness.add(late);
    }
    assertThat(lateness).allSatisfy(late -> assertThat(late.join()).isNotNegative());
  }

  @Test
  void endlessDelaysLeaveNearerTimersAlone() {
    Timer forever = loop.runAfter(ChronoUnit.FOREVER.getDuration(), () -> ran.add("forever"));
    loop.runAfter(ofNanos(Long.MAX_VALUE), () -> ran.add("max"));
    loop.delay(ofMillis(1)).join();
    loop.runAt(loop.now().plusSeconds(0.002), () -> ran.add("near"));
    await().until(() -> !ran.isEmpty());
    assertThat(ran).containsExactly("near");
    assertThat(forever.isActive()).isTrue();
  }

  @Test
  void workThatRenewsItselfStarvesNothing() {
    AtomicInteger tasks = new AtomicInteger();
    AtomicInteger timers = new AtomicInteger();
    loop.execute(() -> renew(tasks, false));
    loop.execute(() -> renew(timers, true));
    await().until(() -> tasks.get() > 10_000 && timers.get() > 10);
    assertThat(loop.delay(ofMillis(1)).thenApply(_ -> "ran").join()).isEqualTo("ran");
  }

  private void renew(AtomicInteger count, boolean asTimer) {
    count.incrementAndGet();
    if (asTimer) {
      loop.runAfter(ZERO, () -> renew(count, true));
    } else {
      loop.execute(() -> renew(count, false));
    }
  }

  @Test
  void aThrowCostsOneCallback() {
    Error boom = new StackOverflowError();
    loop.runEvery(
        ofMillis(1),
        () -> {
          throw new IllegalStateException("timer");
        });
    loop.execute(
        () -> {
          throw boom;
        });
    await().untilAsserted(() -> assertThat(errors).hasSizeGreaterThan(3).contains(boom));
  }

  @Test
  void anInterruptFlagNeitherStopsTheLoopNorMakesItSpin() {
    loop.execute(() -> Thread.currentThread().interrupt());
    loop.delay(ofMillis(1)).join();
    long turn = CompletableFuture.supplyAsync(this::cpuNanos, loop).join();
    loop.delay(ofMillis(300)).join();
    assertThat(CompletableFuture.supplyAsync(this::cpuNanos, loop).join() - turn)
        .isLessThan(ofMillis(100).toNanos());
  }

  private long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  @Test
  void timerCancelledFromAnotherThreadIsFreedWhileTheLoopSleeps() {
    loop.runAfter(ofDays(1), () -> {});
    WeakReference<Timer> timer = new WeakReference<>(loop.runAfter(ofDays(1), () -> {}));
    await().until(() -> loop.stats().pendingTimers() == 2);
    assertThat(timer.get().cancel()).isTrue();
    await()
        .until(
            () -> {
              System.gc();
              return timer.refersTo(null);
            });
  }

  @Test
  void idleTasksWaitForOtherWorkAndCanBeCancelled() {
    loop.execute(
        () -> {
          IdleTask cancelled = loop.runWhenIdle(() -> ran.add("cancelled"));
          loop.runWhenIdle(() -> ran.add("idle"));
          loop.runAfter(ZERO, () -> ran.add("timer, cancel gave " + cancelled.cancel()));
        });
    await().until(() -> ran.contains("idle"));
    assertThat(ran).containsExactly("timer, cancel gave true", "idle");
  }

  @Test
  void aSpinningLoopRunsTimersAndTasks() {
    try (EventLoop spinning = EventLoop.builder().spin(ofMillis(1)).start()) {
      long began = System.nanoTime();
      spinning.delay(ofMillis(5)).join();
      assertThat(System.nanoTime() - began).isGreaterThanOrEqualTo(5_000_000);
      assertThat(CompletableFuture.supplyAsync(spinning::isInLoopThread, spinning).join()).isTrue();
    }
  }

  @Test
  void aHeldLoopShowsInItsStatsAndIsLoggedOnceWithItsStack() {
    PrintStream realErr = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    AtomicBoolean release = new AtomicBoolean();
    System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
    try {
      loop.execute(() -> holdUntil(release));
      loop.execute(() -> {});
      await().until(() -> loop.stats().busy().toMillis() > 1500 && log.size() > 0);
      assertThat(loop.stats().queuedTasks()).isOne();
      assertThat(loop.stats().busyShare()).isPositive();
      await()
          .untilAsserted(
              () ->
                  assertThat(log.toString(StandardCharsets.UTF_8))
                      .containsOnlyOnce("loop tested has been held")
                      .contains("holdUntil"));
    } finally {
      release.set(true);
      System.setErr(realErr);
    }
  }

  @Test
  void aLoopThatWouldHoldTheCarrierOfAVirtualThreadSaysSo() throws InterruptedException {
    PrintStream realErr = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
    try (EventLoop pinning = EventLoop.builder().name("pinning").create()) {
      pinning.quit();
      Thread.startVirtualThread(pinning::loop).join();
      assertThat(log.toString(StandardCharsets.UTF_8).contains("loop pinning holds"))
          .isEqualTo(pinning.driverName().equals("epoll"));
    } finally {
      System.setErr(realErr);
    }
  }

  private static void holdUntil(AtomicBoolean release) {
    await().untilTrue(release);
  }

  @Test
  void aGroupDealsItsLoopsInRotationAndEndsThemAll() {
    EventLoopGroup group = EventLoop.builder().name("pool").startGroup(2);
    assertThat(List.of(group.next(), group.next(), group.next()))
        .extracting(EventLoop::name)
        .containsExactly("pool-0", "pool-1", "pool-0");
    assertThat(group).hasToString("EventLoopGroup[pool-0, pool-1]");
    group.shutdown(ofDays(1)).join();
    assertThat(group.loops()).allMatch(ended -> ended.newFuture().isCompletedExceptionally());
  }

  @Test
  void usesTheDriverThatWasAskedFor() {
    String best = System.getProperty("os.name").equals("Linux") ? "epoll" : "nio";
    assertThat(loop.driverName()).isEqualTo(System.getProperty("hv.driver", best));
  }
}

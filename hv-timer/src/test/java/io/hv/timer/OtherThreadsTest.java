package io.hv.timer;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.time.TimeSource;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OtherThreadsTest extends OnManualTime {
  private final Mailbox owner = new Mailbox();
  private final TimerQueue shared = new TimerQueue(time, owner);

  /** An owner that takes other threads' tasks only when the test says so. */
  private static final class Mailbox implements TimerQueue.Owner {
    final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    final Thread thread = Thread.currentThread();
    volatile boolean closed;

    @Override
    public boolean isCurrent() {
      return Thread.currentThread().equals(thread);
    }

    @Override
    public void execute(Runnable task) {
      if (closed) {
        throw new RejectedExecutionException("closed");
      }
      tasks.add(task);
    }

    void drain() {
      for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
        task.run();
      }
    }
  }

  private static void elsewhere(Runnable action) {
    CompletableFuture.runAsync(action).join();
  }

  @Test
  void bareQueueBelongsToTheFirstThreadThatUsesItAndARefusalChangesNothing() {
    Timer timer = CompletableFuture.supplyAsync(() -> timers.runAfter(ZERO, note("a"))).join();

    for (Runnable call :
        List.<Runnable>of(
            timer::cancel,
            () -> timer.reset(ofHours(1)),
            () -> timers.runAfter(ZERO, note("b")),
            timers::runDue,
            timers::size)) {
      assertThatThrownBy(call::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("give it an Owner");
    }
    assertThat(timer.isActive()).isTrue();
    assertThat(timer.deadlineNanos()).isZero();
  }

  @Test
  void onlyTheOwnerRunsTheQueue() {
    assertThatThrownBy(() -> elsewhere(shared::runDue))
        .cause()
        .hasMessageContaining("cannot call runDue on");
  }

  @Test
  void delayCountsFromTheCallAndNotFromTheHandOver() {
    elsewhere(() -> shared.runAfter(ofMillis(10), note("after")));
    elsewhere(() -> shared.runAt(START.plus(ofMillis(10)), note("at")));
    time.advance(ofMillis(10));
    owner.drain();

    shared.runDue();

    assertThat(ran).containsExactly("after", "at");
  }

  @Test
  void cancelAndResetTakeEffectBeforeTheOwnerHearsOfThem() {
    Timer cancelled = shared.runEvery(ofMillis(1), note("cancelled"));
    Timer moved = shared.runAfter(ofMillis(1), note("moved"));
    time.advance(ofMillis(1));
    elsewhere(() -> assertThat(cancelled.cancel()).isTrue());
    elsewhere(() -> moved.reset(ofMillis(5)));

    assertThat(shared.runDue()).isZero();
    owner.drain();

    assertThat(shared.size()).isOne();
    assertThat(shared.nanosUntilNext()).isEqualTo(5_000_000);
  }

  @Test
  void timerCancelledElsewhereIsLetGoWithoutATurn() {
    var reference = new WeakReference<>(shared.runAfter(ofHours(1), note("a")));

    elsewhere(() -> reference.get().cancel());
    owner.drain();

    awaitCollected(List.of(reference));
    assertThat(shared.size()).isZero();
  }

  @Test
  void closedOwnerRefusesScheduleAndResetButNotCancel() {
    Timer timer = shared.runAfter(ofHours(1), note("a"));
    owner.closed = true;

    elsewhere(() -> assertThat(timer.cancel()).isTrue());
    assertThatThrownBy(() -> elsewhere(() -> timer.reset(ZERO)))
        .hasCauseInstanceOf(RejectedExecutionException.class);
    assertThatThrownBy(() -> elsewhere(() -> shared.runAfter(ZERO, note("b"))))
        .hasCauseInstanceOf(RejectedExecutionException.class);

    assertThat(timer.isActive()).isFalse();
  }

  @Test
  void everyArmingEitherRunsOrIsCancelledInARace() {
    int rounds = 100_000;
    TimerQueue real = new TimerQueue(TimeSource.system(), owner);
    AtomicInteger outcomes = new AtomicInteger();
    Timer plain = real.runAfter(ofHours(1), outcomes::incrementAndGet);
    Timer ruled =
        real.schedule(Schedule.every(ofHours(1)).times(1), timer -> outcomes.incrementAndGet());
    real.clear();

    CompletableFuture<Void> racer =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < rounds; i++) {
                Timer timer = i % 2 == 0 ? plain : ruled;
                timer.reset(ofNanos(i % 500));
                for (int spin = i % 100; spin > 0; spin--) {
                  Thread.onSpinWait();
                }
                outcomes.addAndGet(timer.cancel() ? 1 : 0);
              }
            });
    while (!racer.isDone()) {
      owner.drain();
      real.runDue();
    }
    racer.join();
    owner.drain();

    assertThat(outcomes).hasValue(rounds);
    assertThat(real.size()).isZero();
  }
}

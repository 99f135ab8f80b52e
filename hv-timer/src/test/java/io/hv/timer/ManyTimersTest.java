package io.hv.timer;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ManyTimersTest extends OnManualTime {
  private final Runnable nothing = note("ran");

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void fewTimersCostOneWakeUpEach() {
    for (int i = 0; i < 100; i++) {
      timers.runAfter(ofNanos(random.nextLong(ofHours(1000).toNanos())), nothing);
    }

    assertThat(runFor(ofHours(1000))).isEqualTo(100);
    assertThat(timers.maxLatenessNanos()).isZero();
  }

  @Test
  void crowdIsCascadedBeforeItIsDue() {
    for (int i = 0; i < 100_000; i++) {
      timers.runAfter(ofMinutes(10).plusNanos(random.nextLong(1_000_000_000)), nothing);
    }
    runFor(ofMinutes(10).minusNanos(1));
    time.advance(ofNanos(timers.pending().get(0).deadlineNanos() - time.nanoTime()));

    // With no budget a call takes one step; cascading the crowd now would take thousands.
    int steps = 0;
    for (; timers.runs() == 0; steps++) {
      timers.runDue(ZERO);
    }

    assertThat(steps).isLessThan(5);
  }

  @Test
  void budgetAlsoBoundsTheSortingOfEqualDeadlines() {
    int[] next = {0};
    for (int i = 0; i < 100_000; i++) {
      int number = i;
      timers.runAfter(ofSeconds(1), () -> next[0] += next[0] == number ? 1 : 0);
    }
    time.advance(ofSeconds(1));

    for (int i = 0; i < 1000; i++) {
      assertThat(timers.runDue(ZERO)).isZero();
    }
    timers.runDue();

    assertThat(next[0]).isEqualTo(100_000);
  }

  @Test
  void cancelledAndFinishedTimersAreLetGoAtOnce() {
    timers.runAfter(ofHours(1), nothing);
    List<WeakReference<Timer>> references = new ArrayList<>();
    references.add(new WeakReference<>(timers.runAfter(ZERO, nothing)));
    references.add(new WeakReference<>(timers.runAfter(ofHours(1), nothing)));
    references.add(new WeakReference<>(timers.runAt(START.plusSeconds(60), nothing)));

    timers.runDue();
    references.subList(1, 3).forEach(reference -> reference.get().cancel());

    awaitCollected(references);
    assertThat(timers.size()).isOne();
  }

  @Test
  void millionTimersTake56BytesEachAndGiveThemBackAroundScatteredSurvivors() {
    Timer[] all = new Timer[1_000_000];
    long before = usedHeap();
    for (int i = 0; i < all.length; i++) {
      all[i] = timers.runAfter(ofHours(1).plusNanos(random.nextLong(1L << 40)), nothing);
    }
    assertThat(usedHeap() - before).isLessThan(56L * all.length);

    for (int i = 0; i < all.length; i++) {
      if (i % 100 != 0) {
        all[i].cancel();
        all[i] = null;
      }
    }

    assertThat(usedHeap() - before).isLessThan(2_000_000);
    assertThat(all[0].isActive()).isTrue();
    assertThat(stall(ofHours(2))).isEqualTo(10_000);
  }

  /** A full collection may leave some dead objects in place, so this takes the least of several. */
  private static long usedHeap() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      System.gc();
      least = Math.min(least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least;
  }
}

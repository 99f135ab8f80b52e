package io.hv.timer;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.hv.time.TimeSource;
import io.hv.time.TimeStamp;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimerQueueTest extends OnManualTime {
  @Test
  void timerRunsAtItsNanosecondAndNotBefore() {
    Timer timer = timers.runAfter(ofNanos(1_900_000), note("a"));

    assertThat(timers.nanosUntilNext()).isEqualTo(1_900_000);
    assertThat(stall(ofNanos(1_899_999))).isZero();
    assertThat(timer.isActive()).isTrue();
    assertThat(stall(ofNanos(1))).isOne();

    assertThat(timer.isActive()).isFalse();
    assertThat(timer.repeats()).isFalse();
    assertThat(timer.cancel()).isFalse();
    assertThat(timer.deadlineNanos()).isEqualTo(1_900_000);
    assertThat(timer.expiration()).isEqualTo(START.plus(ofNanos(1_900_000)));
    assertThat(timers.nanosUntilNext()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void equalDeadlinesRunInTheOrderLastArmed() {
    Timer a = timers.runAfter(ofMillis(5), note("a"));
    Timer b = timers.runAfter(ofMillis(5), note("b"));
    Timer c = timers.runAfter(ofMillis(4), note("c"));
    a.reset(ofMillis(5));

    assertThat(timers.pending()).containsExactly(c, b, a);
    stall(ofMillis(5));
    assertThat(ran).containsExactly("c", "b", "a");
  }

  @Test
  void delayCountsFromTheCallEvenLateInACallback() {
    timers.runAfter(
        ZERO,
        () -> {
          time.advance(ofMillis(50));
          timers.runAfter(ofMillis(10), () -> ran.add("at " + millis()));
        });

    runFor(ofSeconds(1));

    assertThat(ran).containsExactly("at 60");
  }

  @Test
  void endlessDelaysStayPendingAndLeaveNearerTimersAlone() {
    for (var delay :
        List.of(ofDays(36_525), ofNanos(Long.MAX_VALUE), ChronoUnit.FOREVER.getDuration())) {
      assertThat(timers.runAfter(delay, note("far")).deadlineNanos()).isPositive();
      timers.runEvery(delay, note("far"));
    }
    timers.runAt(new TimeStamp(Long.MAX_VALUE), note("far"));
    timers.runAfter(ofMillis(1), note("near"));

    stall(ofDays(36_524));

    assertThat(ran).containsExactly("near");
    assertThat(timers.size()).isEqualTo(7);
  }

  @Test
  void clockThatReachesItsEndRunsAllButTheEndlessTimer() {
    timers.runAfter(ChronoUnit.FOREVER.getDuration(), note("never"));
    timers.runEvery(ofDays(70_000), note("seldom"));

    stall(ofNanos(Long.MAX_VALUE));

    assertThat(ran).containsExactly("seldom");
  }

  @Test
  void monotonicClockMayWrapRound() {
    TimerQueue queue =
        new TimerQueue(
            new TimeSource() {
              @Override
              public long nanoTime() {
                return Long.MAX_VALUE - 5 + time.nanoTime();
              }

              @Override
              public TimeStamp now() {
                return time.now();
              }
            });
    Timer timer = queue.runAfter(ofNanos(10), note("a"));

    assertThat(timer.deadlineNanos()).isEqualTo(Long.MIN_VALUE + 4);
    time.advance(ofNanos(9));
    assertThat(queue.runDue()).isZero();
    time.advance(ofNanos(1));
    assertThat(queue.runDue()).isOne();
  }

  @Test
  void timeThatHasPassedMeansTheNextTurn() {
    timers.runAfter(ZERO, note("zero"));
    timers.runAfter(ChronoUnit.FOREVER.getDuration().negated(), note("negative"));
    timers.runAt(START.plusSeconds(-1), note("past"));
    timers.runAt(new TimeStamp(Long.MIN_VALUE), note("long past"));

    assertThat(ran).isEmpty();
    assertThat(timers.nanosUntilNext()).isZero();
    timers.runDue();

    assertThat(ran).containsExactly("long past", "past", "zero", "negative");
    assertThat(timers.maxLatenessNanos()).isZero();
  }

  @Test
  void timersThatRearmThemselvesWithNoDelayRunOnceATurnAndStarveNobody() {
    timers.schedule(Schedule.after(ZERO), timer -> timer.reset(ZERO));
    addInThePastForEver();
    timers.runAfter(ofMillis(1), note("other"));

    assertThat(stall(ofMillis(1))).isEqualTo(3);
    assertThat(ran).containsExactly("other");
    assertThat(timers.nanosUntilNext()).isZero();
    assertThat(timers.runDue()).isEqualTo(2);
  }

  private void addInThePastForEver() {
    timers.runAt(START.plusSeconds(-60), this::addInThePastForEver);
  }

  @Test
  void timerCancelledByAnEarlierOneInTheSameTurnDoesNotRun() {
    Timer second = timers.runAfter(ofNanos(2), note("second"));
    timers.runAfter(ofNanos(1), () -> ran.add("prevented " + second.cancel()));

    stall(ofMillis(5));

    assertThat(ran).containsExactly("prevented true");
    assertThat(timers.size()).isZero();
  }

  @Test
  void resetMovesEitherWayAndRevivesFinishedAndCancelledTimers() {
    Timer timer = timers.runAfter(ofMillis(10), () -> ran.add("at " + millis()));
    timer.reset(ofHours(1));
    runFor(ofMillis(20));
    timer.reset(ofMillis(5));
    runFor(ofMillis(20));
    timer.reset(ofMillis(1));
    runFor(ofMillis(20));
    timer.reset(ofMillis(1));
    timer.cancel();
    timer.reset(ofMillis(7));
    runFor(ofHours(2));

    assertThat(ran).containsExactly("at 25", "at 41", "at 67");
  }

  @Test
  void throwComesOutOfRunDueAndCostsOneCallback() {
    Timer failing =
        timers.runEvery(
            ofMillis(10),
            () -> {
              throw new IllegalStateException("broken at " + millis());
            });
    timers.runAfter(ofMillis(10), note("next"));

    assertThatIllegalStateException()
        .isThrownBy(() -> stall(ofMillis(10)))
        .withMessage("broken at 10");
    assertThat(timers.runDue()).isOne();
    assertThat(timers.pending()).containsExactly(failing);
    assertThatIllegalStateException()
        .isThrownBy(() -> stall(ofMillis(10)))
        .withMessage("broken at 20");
  }

  @Test
  void budgetEndsTheCallAndTheNextGoesOnInOrder() {
    for (String name : List.of("a", "b", "c", "d", "e")) {
      timers.runAfter(
          ZERO,
          () -> {
            ran.add(name);
            time.advance(ofMillis(1));
          });
    }

    assertThat(timers.runDue(ofMillis(3))).isEqualTo(3);
    assertThat(timers.nanosUntilNext()).isZero();
    assertThat(timers.runDue(ofMillis(3))).isEqualTo(2);
    assertThat(ran).containsExactly("a", "b", "c", "d", "e");
  }

  @Test
  void countersAddUpRunsAndLateness() {
    timers.runAfter(ofMillis(1), () -> time.advance(ofMillis(4)));
    timers.runAfter(ofMillis(2), note("b"));

    stall(ofMillis(3));

    assertThat(timers.runs()).isEqualTo(2);
    assertThat(timers.totalLatenessNanos()).isEqualTo(2_000_000 + 5_000_000);
    assertThat(timers.maxLatenessNanos()).isEqualTo(5_000_000);
  }

  @Test
  void clearCancelsEverythingEvenFromACallback() {
    timers.runAfter(
        ZERO,
        () -> {
          timers.runAfter(ZERO, note("held"));
          timers.clear();
        });
    List<Timer> others =
        List.of(
            timers.runAfter(ZERO, note("due")),
            timers.runEvery(ofHours(1), note("far")),
            timers.runAt(START.plusSeconds(5), note("wall")));

    timers.runDue();
    assertThat(others).noneMatch(Timer::isActive);
    assertThat(timers.size()).isZero();

    timers.runAfter(ofHours(3), note("new"));
    assertThat(runFor(ofHours(4))).isOne();
    assertThat(ran).containsExactly("new");
  }

  @Test
  void runDueRefusesToNest() {
    timers.runAfter(ZERO, timers::runDue);

    assertThatIllegalStateException()
        .isThrownBy(timers::runDue)
        .withMessageContaining("from a timer's task");
  }

  @Test
  void nullTaskIsRefusedAtTheCall() {
    assertThatNullPointerException().isThrownBy(() -> timers.runAfter(ZERO, null));
    assertThatNullPointerException().isThrownBy(() -> timers.runEvery(ofMillis(1), null));
    assertThat(timers.size()).isZero();
  }
}

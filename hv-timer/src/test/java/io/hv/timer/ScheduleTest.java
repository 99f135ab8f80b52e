package io.hv.timer;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ScheduleTest extends OnManualTime {
  private static final Schedule TENTHS = Schedule.every(ofMillis(100));

  private final List<Long> runMillis = new ArrayList<>();

  private Timer start(Schedule schedule) {
    return timers.schedule(schedule, timer -> runMillis.add(millis()));
  }

  @ParameterizedTest
  @CsvSource({"SKIP, 1, 400", "BURST, 3, 400", "DELAY, 1, 450"})
  void stallIsMadeUpAsThePolicySays(Late late, int runs, long nextMillis) {
    Timer timer = start(TENTHS.whenLate(late));

    assertThat(stall(ofMillis(350))).isEqualTo(runs);
    assertThat(timer.deadlineNanos()).isEqualTo(nextMillis * 1_000_000);
  }

  @ParameterizedTest
  @EnumSource(Late.class)
  void slowCallbackAndJitterCauseNoDrift(Late late) {
    Timer timer =
        timers.schedule(
            Schedule.every(ofMillis(10)).whenLate(late), self -> time.advance(ofMillis(3)));

    for (long n = 1; n <= 10_000; n++) {
      assertThat(timer.deadlineNanos()).isEqualTo(n * 10_000_000);
      assertThat(stall(ofNanos(timer.deadlineNanos() - time.nanoTime() + 70_000))).isOne();
    }
  }

  @Test
  void stallByAnEarlierTaskInTheSameTurnIsSkippedToo() {
    timers.runAfter(ofMillis(100), () -> time.advance(ofMillis(250)));
    start(TENTHS);

    runFor(ofMillis(500));

    assertThat(runMillis).containsExactly(350L, 400L, 500L);
  }

  @Test
  void burstTakesItsTurnAmongOtherTimers() {
    timers.schedule(TENTHS.whenLate(Late.BURST), timer -> ran.add("tick"));
    timers.runAfter(ofMillis(250), note("other"));

    stall(ofMillis(350));

    assertThat(ran).containsExactly("tick", "tick", "other", "tick");
  }

  @Test
  void burstThatCannotKeepUpStillEndsItsTurn() {
    timers.schedule(TENTHS.whenLate(Late.BURST), timer -> time.advance(ofSeconds(1)));

    assertThat(stall(ofMillis(200))).isEqualTo(2);
  }

  @Test
  void timesCountsRunsAndNotSkippedPeriods() {
    Timer timer = start(TENTHS.times(3).startingAfter(ofMillis(30)));

    stall(ofMillis(350));
    runFor(ofSeconds(5));

    assertThat(runMillis).containsExactly(350L, 430L, 530L);
    assertThat(timer.isActive()).isFalse();
    assertThat(timer.repeats()).isTrue();
  }

  @Test
  void resetStartsANewPhaseAndCountsAfreshOnlyOnceFinished() {
    Timer timer = start(TENTHS.times(3));
    runFor(ofMillis(150));
    timer.reset(ofMillis(70));
    runFor(ofMillis(850));
    timer.reset(ZERO);
    runFor(ofSeconds(5));

    assertThat(runMillis).containsExactly(100L, 220L, 320L, 1000L, 1100L, 1200L);
  }

  @Test
  void repeatingTimerCancelsItself() {
    timers.schedule(TENTHS, timer -> ran.add("prevented " + timer.cancel()));

    runFor(ofSeconds(1));

    assertThat(ran).containsExactly("prevented true");
  }

  @Test
  void toleranceLetsNeighboursShareAWakeUp() {
    for (int i = 0; i < 200; i++) {
      long asked = ofSeconds(30).plusMillis(i).toNanos();
      Timer timer = start(Schedule.after(ofNanos(asked)).tolerance(ofMillis(100)));
      assertThat(timer.deadlineNanos()).isBetween(asked, asked + 100_000_000);
    }

    assertThat(runFor(ofSeconds(31))).isLessThanOrEqualTo(4);
    assertThat(runMillis).hasSize(200);
  }

  @ParameterizedTest
  @EnumSource(Late.class)
  void toleranceLeavesThePhaseAloneAndLosesNoRun(Late late) {
    Timer timer = start(TENTHS.whenLate(late).tolerance(ofSeconds(5)));
    timer.reset(ofMillis(100));

    for (long n = 1; n <= 1000; n++) {
      assertThat(timer.deadlineNanos()).isBetween(n * 100_000_000, (n + 1) * 100_000_000);
      assertThat(stall(ofNanos(timer.deadlineNanos() - time.nanoTime() + 4_000_000))).isOne();
    }
  }

  @Test
  void senselessSchedulesAreRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> timers.runEvery(ZERO, note("a")))
        .withMessage("cannot repeat every PT0S: the period must be positive");
    assertThatIllegalArgumentException().isThrownBy(() -> Schedule.every(ofMillis(-1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TENTHS.times(0))
        .withMessageContaining("0 times");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TENTHS.tolerance(ofMillis(-1)))
        .withMessageContaining("never runs early");
    assertThatIllegalStateException()
        .isThrownBy(() -> Schedule.after(ZERO).times(2))
        .withMessageContaining("times does not apply to a single run");
  }
}

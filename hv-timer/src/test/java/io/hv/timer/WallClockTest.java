package io.hv.timer;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.time.TimeSource;
import io.hv.time.TimeStamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WallClockTest extends OnManualTime {
  private static final Schedule QUARTERS = Schedule.cron("*/15 * * * *", UTC);

  private void step(Duration duration) {
    time.setWallClock(time.now().plus(duration));
  }

  private Timer start(Schedule schedule) {
    return timers.schedule(schedule, timer -> ran.add(time.now().toString().substring(11, 19)));
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void stepMovesRunAtAndNothingElse(int hours) {
    Timer after = timers.runAfter(ofHours(5), () -> {});
    Timer every = timers.runEvery(ofHours(6), () -> {});
    Timer at = start(Schedule.at(START.plus(ofHours(2))));

    step(ofHours(hours));
    runFor(ofHours(4));

    assertThat(ran).containsExactly("14:00:00");
    assertThat(at.deadlineNanos()).isEqualTo(ofHours(2 - hours).toNanos());
    assertThat(at.expiration()).isEqualTo(START.plus(ofHours(2)));
    assertThat(after.deadlineNanos()).isEqualTo(ofHours(5).toNanos());
    assertThat(after.expiration()).isEqualTo(START.plus(ofHours(5 + hours)));
    assertThat(every.deadlineNanos()).isEqualTo(ofHours(6).toNanos());
  }

  @Test
  void queueAsksToWakeEachSecondOnlyWhileAWallTimerIsPending() {
    timers.runAfter(ofHours(9), note("after"));
    timers.runAt(START.plus(ofHours(1)), note("at"));
    assertThat(timers.nanosUntilNext()).isEqualTo(ofSeconds(1).toNanos());

    step(ofHours(2));
    runFor(ofSeconds(1));

    assertThat(ran).containsExactly("at");
    assertThat(timers.nanosUntilNext()).isEqualTo(ofHours(9).minusSeconds(1).toNanos());
  }

  @Test
  void stepBackInTheSameTurnStillHoldsATimerThatWasDue() {
    timers.runAfter(ofSeconds(1), () -> step(Duration.ofNanos(-1000)));
    start(Schedule.at(START.plusSeconds(1)));

    assertThat(stall(ofSeconds(1))).isOne();
    assertThat(timers.nanosUntilNext()).isEqualTo(1000);
    runFor(ofMillis(1));
    assertThat(ran).containsExactly("12:00:01");
  }

  @Test
  void equalStampsKeepTheirOrderThroughSteps() {
    for (String name : List.of("a", "b", "c")) {
      timers.runAt(START.plus(ofHours(1)), note(name));
      step(ofMinutes(-7));
    }

    runFor(ofHours(2));

    assertThat(ran).containsExactly("a", "b", "c");
  }

  @Test
  void equalStampsKeepTheirOrderAndAreNeverEarlyOnTheRealClock() {
    TimerQueue real = new TimerQueue(TimeSource.system());
    TimeStamp stamp = TimeStamp.now().plus(ofMillis(50));
    List<Integer> order = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      int number = i;
      real.runAt(stamp, () -> order.add(TimeStamp.now().isBefore(stamp) ? -1 : number));
    }

    while (real.size() > 0) {
      real.runDue();
    }

    assertThat(order).isEqualTo(IntStream.range(0, 1000).boxed().toList());
  }

  @Test
  void resetTakesRunAtOffTheWallClock() {
    Timer timer = start(Schedule.at(START.plusSeconds(10)));
    timer.reset(ofSeconds(10));
    step(ofHours(-1));

    assertThat(runFor(ofSeconds(10))).isOne();
    assertThat(ran).containsExactly("11:00:10");
  }

  @Test
  void cronRunsByItsCalendar() {
    Timer timer = start(QUARTERS.times(3));
    assertThat(timer.expiration()).isEqualTo(START.plus(ofMinutes(15)));
    assertThat(timer.repeats()).isTrue();

    runFor(ofHours(2));

    assertThat(ran).containsExactly("12:15:00", "12:30:00", "12:45:00");
  }

  @Test
  void cronNeitherRepeatsAfterAStepBackNorFloodsAfterAStepForward() {
    start(QUARTERS);
    runFor(ofMinutes(20));
    step(ofHours(-1));
    runFor(ofMinutes(75));
    step(ofHours(1));
    runFor(ofMinutes(11));

    assertThat(ran).containsExactly("12:15:00", "12:30:00", "13:35:01", "13:45:00");
  }

  @Test
  void cronWithBurstMakesUpEveryRun() {
    Timer timer = start(QUARTERS.whenLate(Late.BURST));

    assertThat(stall(ofMinutes(50))).isEqualTo(3);
    assertThat(timer.expiration()).isEqualTo(START.plus(ofHours(1)));
  }

  @Test
  void cronReturnsToItsCalendarAfterAFirstDelayOrAResetWithoutRepeatingARun() {
    Timer timer = start(QUARTERS.startingAfter(ofSeconds(5)));
    runFor(ofMinutes(16));
    step(ofMinutes(-10));
    timer.reset(ofSeconds(7));
    runFor(ofMinutes(25));

    assertThat(ran).containsExactly("12:00:05", "12:15:00", "12:06:07", "12:30:00");
  }
}

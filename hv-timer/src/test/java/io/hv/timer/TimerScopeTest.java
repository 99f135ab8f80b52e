package io.hv.timer;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimerScopeTest extends OnManualTime {
  private final TimerScope scope = new TimerScope(timers);

  @Test
  void closeCancelsItsOwnTimersAndNoOthers() {
    scope.runEvery(ofMillis(10), note("tick"));
    scope.runAt(START.plusSeconds(1), note("at"));
    scope.runAfter(ofMillis(20), scope::close);
    Timer outsider = timers.runAfter(ofHours(1), note("outsider"));

    runFor(ofMillis(50));

    assertThat(ran).containsExactly("tick");
    assertThat(timers.pending()).containsExactly(outsider);
  }

  @Test
  void timerScheduledOrResetAfterCloseIsInactive() {
    Timer old = scope.runAfter(ZERO, note("old"));
    scope.close();

    old.reset(ZERO);
    Timer late = scope.runAfter(ZERO, note("late"));

    assertThat(List.of(old, late)).noneMatch(Timer::isActive);
    assertThat(timers.size()).isZero();
  }

  @Test
  void revivedTimerRejoinsItsScopeAndEveryScopeAroundIt() {
    TimerScope inner = new TimerScope(scope);
    Timer innerTimer = inner.runAfter(ZERO, note("a"));
    Timer outerTimer = new TimerScope(scope).runAfter(ZERO, note("b"));
    timers.runDue();
    innerTimer.reset(ofHours(1));
    outerTimer.reset(ofHours(1));

    inner.close();
    assertThat(timers.pending()).containsExactly(outerTimer);
    scope.close();
    assertThat(timers.pending()).isEmpty();
  }

  @Test
  void finishedAndCancelledTimersAreLetGo() {
    var finished = new WeakReference<>(scope.runAfter(ZERO, note("a")));
    var cancelled = new WeakReference<>(scope.runAfter(ofHours(1), note("b")));

    timers.runDue();
    cancelled.get().cancel();

    awaitCollected(List.of(finished, cancelled));
  }

  @Test
  void schedulerThatWrapsTasksStillGetsBothPromises() {
    TimerScope wrapped =
        new TimerScope((schedule, task) -> timers.schedule(schedule, task.andThen(timer -> {})));
    List<WeakReference<Timer>> references = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      references.add(new WeakReference<>(wrapped.runAfter(ofHours(1), note("a"))));
      references.get(i).get().cancel();
    }
    awaitCollected(references.subList(0, 900));

    Timer timer = wrapped.runEvery(ofMillis(1), note("b"));
    wrapped.close();
    timer.reset(ZERO);
    runFor(ofMillis(5));

    assertThat(ran).isEmpty();
    assertThat(timer.isActive()).isFalse();
  }
}

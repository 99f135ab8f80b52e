package io.hv.timer;

import io.hv.time.ManualTime;
import io.hv.time.TimeStamp;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;

/** A bare queue on fake time, and a record of what ran. */
abstract class OnManualTime {
  static final TimeStamp START = TimeStamp.of(Instant.parse("2027-01-04T12:00:00Z"));

  final ManualTime time = new ManualTime(START);
  final TimerQueue timers = new TimerQueue(time);
  final List<String> ran = new ArrayList<>();

  Runnable note(String name) {
    return () -> ran.add(name);
  }

  /** Lets time pass with the queue unattended, then gives it one turn. */
  int stall(Duration duration) {
    time.advance(duration);
    return timers.runDue();
  }

  /** Lets time pass as a loop would, waking whenever the queue asks. Returns how often it woke. */
  int runFor(Duration duration) {
    long end = time.nanoTime() + duration.toNanos();
    int wakes = 0;
    for (; timers.nanosUntilNext() <= end - time.nanoTime(); wakes++) {
      stall(Duration.ofNanos(timers.nanosUntilNext()));
    }
    time.advance(Duration.ofNanos(Math.max(0, end - time.nanoTime())));
    return wakes;
  }

  long millis() {
    return Duration.ofNanos(time.nanoTime()).toMillis();
  }

  static void awaitCollected(List<WeakReference<Timer>> references) {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              System.gc();
              return references.stream().allMatch(reference -> reference.refersTo(null));
            });
  }
}

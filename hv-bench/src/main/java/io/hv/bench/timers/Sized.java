package io.hv.bench.timers;

import io.hv.time.Cron;
import io.hv.time.TimeStamp;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.function.Consumer;

/** Work that comes in sizes. A round returns how many operations it has done. */
final class Sized {
  // Time enough to add a timer, so that the deadline is still to come when the last is added.
  private static final long LEAD_NANOS_EACH = 500;
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  // The morning after a 29 February that was a Sunday. The next such day is 28 years later.
  private static final ZonedDateTime START = ZonedDateTime.of(2032, 3, 1, 0, 0, 0, 0, ZONE);

  private Sized() {}

  static Workload oneDeadline(Timers<?> timers, int count) {
    return repeated(
        count,
        () -> {
          Countdown task = new Countdown(count);
          timers.execute(
              () -> {
                Consumer<Runnable> adder = timers.at(System.nanoTime() + count * LEAD_NANOS_EACH);
                for (int i = 0; i < count; i++) {
                  adder.accept(task);
                }
              });
          task.awaitEndNanos();
        });
  }

  /** Finds a date that is 1, 4 or 28 years away, in a zone that changes its clocks. */
  static Workload rareDate(int years) {
    String day = years == 1 ? "28 2 *" : years == 4 ? "29 2 *" : "29 2 */7";
    Cron cron = Cron.parse("0 * " + day, ZONE);
    TimeStamp after = TimeStamp.of(START.toInstant());
    TimeStamp due = TimeStamp.of(START.plusYears(years).minusDays(1).toInstant());
    return repeated(
        1,
        () -> {
          if (!cron.next(after).orElseThrow().equals(due)) {
            throw new IllegalStateException(cron + " is not due at " + due);
          }
        });
  }

  private static Workload repeated(int size, Runnable batch) {
    return length -> new double[] {Batches.repeat(length, size, batch)};
  }
}

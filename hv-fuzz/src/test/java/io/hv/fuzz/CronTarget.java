package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.hv.time.Cron;
import io.hv.time.TimeStamp;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;

/** An expression is refused, or has a next run that is the same from any moment before it. */
final class CronTarget implements Target {
  /** Each is near a change of the clocks: forward, back, by half an hour, by a day. */
  private static final List<ZonedDateTime> STARTS =
      Stream.of(
              "2022-03-27T01:30+01:00[Europe/Zurich]",
              "2016-11-06T01:20-04:00[America/New_York]",
              "2016-11-06T01:20-05:00[America/New_York]",
              "2024-04-07T01:40+11:00[Australia/Lord_Howe]",
              "2011-12-29T22:00-10:00[Pacific/Apia]")
          .map(ZonedDateTime::parse)
          .toList();

  @Override
  public List<String> seeds() {
    return List.of(
        "30 «1,»2 * * *",
        "*/15« »0-30/5 * ? jan-Mar MON-FRI",
        "0 0 L,L-2 2 FRIL",
        "0 22-3 29 * sun#5,7",
        "@daily",
        "0\302\2401\342\200\2232 * * «9»",
        "0 0 * * a«\314\201\314\226»");
  }

  @Override
  public void check(byte[] input) {
    for (ZonedDateTime start : STARTS) {
      Cron cron;
      try {
        cron = Cron.parse(new String(input, UTF_8), start.getZone());
      } catch (IllegalArgumentException refusal) {
        assertTrue(refusal.getMessage().startsWith("bad cron expression"), refusal.getMessage());
        return;
      }
      Instant from = start.toInstant();
      for (int i = 0; i < 3; i++) {
        Instant run = next(cron, from);
        assertTrue(
            run.isAfter(from) && run.equals(Instant.ofEpochSecond(run.getEpochSecond())),
            run + " after " + from);
        assertEquals(run, next(cron, from.plus(Duration.between(from, run).dividedBy(2))));
        assertEquals(run, next(cron, run.minusNanos(1000)));
        from = run;
      }
    }
  }

  private static Instant next(Cron cron, Instant after) {
    return cron.next(TimeStamp.of(after)).orElseThrow().toInstant();
  }
}

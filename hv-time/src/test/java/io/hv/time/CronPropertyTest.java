package io.hv.time;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronPropertyTest {
  private final Random random = new Random(1975);

  @ParameterizedTest
  @CsvSource({
    "Europe/Zurich, 2022",
    "America/New_York, 2016",
    "Australia/Lord_Howe, 2022", // Shifts by half an hour.
    "Pacific/Chatham, 2022", // Changes at 02:45.
    "America/Sao_Paulo, 2017", // Skips midnight, and falls back into the day before.
    "America/Havana, 2022", // Repeats midnight.
    "Antarctica/Troll, 2022", // Shifts by two hours.
    "Pacific/Apia, 2011", // Skipped 30 December.
  })
  void agreesWithWatchingTheClockAroundEachChange(String zoneName, int year) {
    ZoneId zone = ZoneId.of(zoneName);
    Instant change = Instant.parse(year + "-01-01T00:00:00Z");
    for (int changes = 0; changes < 3; changes++) {
      change = zone.getRules().nextTransition(change).getInstant();
      for (int i = 0; i < 100; i++) {
        assertAgrees(new RandomCron(random), zone, change.minus(1, DAYS), change.plus(1, DAYS));
      }
    }
  }

  @Test
  void agreesWithWatchingTheClockForMonths() {
    for (int i = 0; i < 60; i++) {
      Instant start = Instant.EPOCH.plus(random.nextInt(10_000, 50_000), DAYS);
      assertAgrees(new RandomCron(random), ZoneId.of("Europe/London"), start, start.plus(70, DAYS));
    }
  }

  /** In UTC, and with one day field at most: the libraries differ on purpose beyond that. */
  @Test
  void agreesWithCronUtils() {
    var parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.SPRING53));
    int compared = 0;
    while (compared < 500) {
      String text = new RandomCron(random).text();
      String[] fields = text.split(" ", -1);
      if (!fields[2].equals("*") && !fields[4].equals("*")) {
        continue;
      }
      Instant start = Instant.ofEpochSecond(random.nextLong(4_000_000_000L));
      Instant theirs =
          ExecutionTime.forCron(parser.parse("0 " + text))
              .nextExecution(start.atZone(UTC))
              .orElseThrow()
              .toInstant();
      assertThat(Cron.parse(text, UTC).next(TimeStamp.of(start)))
          .as("%s after %s", text, start)
          .contains(TimeStamp.of(theirs));
      compared++;
    }
  }

  private void assertAgrees(RandomCron model, ZoneId zone, Instant start, Instant end) {
    Cron cron = Cron.parse(model.text(), zone);
    NavigableSet<Instant> runs = watchTheClock(model, zone, start, end);
    // Ask from each run, and from moments between runs.
    TreeSet<Instant> moments = new TreeSet<>(runs);
    moments.add(start);
    random
        .longs(100, start.toEpochMilli(), end.toEpochMilli())
        .forEach(millis -> moments.add(Instant.ofEpochMilli(millis)));
    for (Instant moment : moments) {
      Instant next = cron.next(TimeStamp.of(moment)).orElseThrow().toInstant();
      assertThat(next.isBefore(end) ? next : null)
          .as("%s after %s", cron, moment)
          .isEqualTo(runs.higher(moment));
    }
  }

  /** Looks at the zone's clock every minute, as a cron daemon would. */
  private static NavigableSet<Instant> watchTheClock(
      RandomCron model, ZoneId zone, Instant start, Instant end) {
    NavigableSet<Instant> runs = new TreeSet<>();
    boolean everyHour = model.coversEveryHour();
    LocalDateTime latest = LocalDateTime.ofInstant(start, zone);
    for (Instant now = start.plusSeconds(60); now.isBefore(end); now = now.plusSeconds(60)) {
      LocalDateTime shown = LocalDateTime.ofInstant(now, zone);
      boolean due = everyHour && model.matches(shown);
      while (!everyHour && latest.isBefore(shown)) {
        latest = latest.plusMinutes(1);
        due |= model.matches(latest);
      }
      if (due) {
        runs.add(now);
      }
    }
    return runs;
  }
}

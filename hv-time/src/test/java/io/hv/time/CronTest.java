package io.hv.time;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 0 31 * *       | 2027-01-31T00:00Z 2027-03-31T00:00Z 2027-05-31T00:00Z
          0 0 29 2 *       | 2092-02-29T00:00Z 2096-02-29T00:00Z 2104-02-29T00:00Z
          0 0 13 * FRI     | 2027-01-04T00:00Z 2027-01-08T00:00Z 2027-01-13T00:00Z 2027-01-15T00:00Z
          0 0 */2 * FRI    | 2027-01-04T00:00Z 2027-01-15T00:00Z 2027-01-29T00:00Z
          0 0 30 2 MON     | 2027-01-04T00:00Z 2027-02-01T00:00Z
          0 0 L * *        | 2028-01-31T00:00Z 2028-02-29T00:00Z 2028-03-31T00:00Z
          0 0 1,L-2 * *    | 2027-02-01T00:00Z 2027-02-26T00:00Z 2027-03-01T00:00Z
          0 0 * * FRIL     | 2027-01-04T00:00Z 2027-01-29T00:00Z 2027-02-26T00:00Z
          0 0 * 2 MON#5    | 2016-02-29T00:00Z 2044-02-29T00:00Z
          0 22-1/2 * * *   | 2027-01-04T12:00Z 2027-01-04T22:00Z 2027-01-05T00:00Z 2027-01-05T22:00Z
          5/25 * * * * *   | 2027-01-04T00:00:29.999999Z 2027-01-04T00:00:30Z 2027-01-04T00:00:55Z
          * * * * * *      | 1969-12-31T23:59:58.5Z 1969-12-31T23:59:59Z 1970-01-01T00:00Z
          """)
  void followsTheCalendar(String expression, String startThenRuns) {
    assertRuns(Cron.parse(expression, UTC), startThenRuns);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 17 * * *    | America/New_York    | 2016-03-12T22:00Z 2016-03-13T21:00Z
          30 2 * * *    | Europe/Zurich       | 2022-03-26T01:30Z 2022-03-27T01:00Z 2022-03-28T00:30Z
          0,30 2,3 * * *| Europe/Zurich       | 2022-03-27T00:00Z 2022-03-27T01:00Z 2022-03-27T01:30Z
          30 2 * * *    | Europe/Zurich       | 2022-10-29T00:30Z 2022-10-30T00:30Z 2022-10-31T01:30Z
          30 2 * * *    | Europe/Zurich       | 2022-10-30T01:10Z 2022-10-31T01:30Z
          30 * * * *    | Europe/Zurich       | 2022-10-29T23:30Z 2022-10-30T00:30Z 2022-10-30T01:30Z
          30 * * * *    | Europe/Zurich       | 2022-03-27T00:30Z 2022-03-27T01:30Z
          0 * 29 2 */7  | Europe/Zurich       | 2032-02-29T22:00Z 2060-02-28T23:00Z 2060-02-29T00:00Z
          15 2 * * *    | Australia/Lord_Howe | 2022-10-01T00:00Z 2022-10-02T02:30+11:00
          @daily        | America/Sao_Paulo   | 2017-10-14T12:00Z 2017-10-15T01:00-02:00
          0 12 30 12 *  | Pacific/Apia        | 2011-12-01T00:00Z 2011-12-31T00:00+14:00
          """)
  void followsTheZoneThroughClockChanges(String expression, String zone, String startThenRuns) {
    assertRuns(Cron.parse(expression, ZoneId.of(zone)), startThenRuns);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 0 * * 0",
        "0 0 * * 7",
        "0 0 ? * sun",
        "00 00 * January-December Sunday",
        " 0\t0  *   * 0, 7\r\n",
        "0 0 0 * * SUN",
        "0 0 * JAN–DEC SUN",
        "@Weekly",
        "０　０　＊　＊　０",
        "٠\u00a0٠ * * ٧"
      })
  void acceptsAnExpressionHoweverItIsWritten(String sundays) {
    assertRuns(Cron.parse(sundays, UTC), "2027-01-04T00:00Z 2027-01-10T00:00Z 2027-01-17T00:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "@yearly, 2028-01-01T00:00Z",
    "@annually, 2028-01-01T00:00Z",
    "@monthly, 2027-02-01T00:00Z",
    "@daily, 2027-01-05T00:00Z",
    "@midnight, 2027-01-05T00:00Z",
    "@hourly, 2027-01-04T20:00Z"
  })
  void macrosStartTheirPeriod(String macro, String run) {
    assertRuns(Cron.parse(macro, UTC), "2027-01-04T19:40Z " + run);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          61 * * * *          | minute value "61" is not in 0-59
          -1 * * * *          | minute value "-1" is not in 0-59
          1,,2 * * * *        | minute value "" is not in 0-59
          */0 * * * *         | minute step "0" is not in 1-60
          */90 * * * *        | minute step "90" is not in 1-60
          0 99999999999 * * * | hour value "99999999999" is not in 0-23
          0 0 15W * *         | day-of-month value "15W" is not in 1-31
          0 0 L-31 * *        | day-of-month offset "31" is not in 0-30
          0 0 * JU *          | month value "JU" is not in 1-12 or JAN-DEC
          0 0 * * 8           | day-of-week value "8" is not in 0-7 or SUN-SAT
          0 0 * * FRI#6       | day-of-week week "6" is not in 1-5
          0 2 * * * /bin/date | six fields have seconds in front, and no year or command
          0 0 30 2 *          | never occurs
          0 0 L-30 APR *      | never occurs
          * * * *             | but found 4
          ''                  | but found 0
          @reboot             | the macros are @yearly
          """)
  void aMistakeIsNamed(String expression, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cron.parse(expression, UTC))
        .withMessageStartingWith("bad cron expression \"" + expression + "\": ")
        .withMessageContaining(cause);
  }

  @Test
  void runsEndOnlyWhereTimeStampsDo() {
    Cron cron = Cron.parse("@hourly", ZoneId.of("Europe/Zurich"));
    assertThat(cron.next(new TimeStamp(Long.MAX_VALUE))).isEmpty();
    assertThat(cron.next(new TimeStamp(Long.MIN_VALUE))).isPresent();
  }

  @Test
  void aLongRunOfAccentsIsRefusedWithoutBeingSorted() {
    // Sorting these takes minutes.
    String expression = "0 0 * * a" + "\u0301\u0316".repeat(300_000);

    assertTimeoutPreemptively(
        Duration.ofSeconds(30),
        () -> assertThatIllegalArgumentException().isThrownBy(() -> Cron.parse(expression, UTC)));
  }

  private static void assertRuns(Cron cron, String startThenRuns) {
    List<TimeStamp> stamps =
        Stream.of(startThenRuns.split(" "))
            .map(text -> TimeStamp.of(OffsetDateTime.parse(text).toInstant()))
            .toList();
    for (int i = 1; i < stamps.size(); i++) {
      assertThat(cron.next(stamps.get(i - 1))).contains(stamps.get(i));
    }
  }
}

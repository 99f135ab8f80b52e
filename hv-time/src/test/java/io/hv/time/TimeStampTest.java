package io.hv.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeStampTest {
  private final TimeStamp stamp = TimeStamp.of(Instant.parse("2027-01-04T19:40:57.123456789Z"));

  @ParameterizedTest
  @CsvSource({"0.5, 500000", "-0.25, -250000", "0.000001, 1", "2.3, 2300000", "-1.1, -1100000"})
  void fractionsOfASecondAreExact(double seconds, long micros) {
    assertThat(stamp.plusSeconds(seconds).microseconds() - stamp.microseconds()).isEqualTo(micros);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY})
  void secondsThatAreNoNumberAreRefused(double seconds) {
    assertThatIllegalArgumentException().isThrownBy(() -> stamp.plusSeconds(seconds));
  }

  @Test
  void arithmeticStopsAtTheEndsOfTheRange() {
    assertThat(stamp.plus(ChronoUnit.FOREVER.getDuration()).microseconds())
        .isEqualTo(Long.MAX_VALUE);
    assertThat(stamp.plusSeconds(-1e300).microseconds()).isEqualTo(Long.MIN_VALUE);
    assertThat(TimeStamp.of(Instant.MAX).toFormattedString()).startsWith("+294247-");
  }

  @Test
  void durationsRoundUp() {
    assertThat(stamp.until(stamp.plus(Duration.ofNanos(1)))).isEqualTo(Duration.ofNanos(1000));
    assertThat(stamp.until(stamp.plus(Duration.ofMillis(-3)))).isEqualTo(Duration.ofMillis(-3));
  }

  @Test
  void formatsInUtcOrAZone() {
    assertThat(stamp.toFormattedString()).isEqualTo("2027-01-04 19:40:57.123456");
    assertThat(stamp.toFormattedString(ZoneId.of("Asia/Kolkata")))
        .isEqualTo("2027-01-05 01:10:57.123456");
    assertThat(new TimeStamp(-1).toFormattedString()).isEqualTo("1969-12-31 23:59:59.999999");
  }

  @Test
  void ordersByTime() {
    TimeStamp later = stamp.plusSeconds(1);
    assertThat(stamp).isLessThan(later).isEqualTo(TimeStamp.of(stamp.toInstant()));
    assertThat(stamp.isBefore(later) && later.isAfter(stamp)).isTrue();
    assertThat(stamp.isBefore(stamp) || stamp.isAfter(stamp)).isFalse();
  }
}

package io.hv.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HeadStartTest {
  private static final long LONG_WAIT = 1_000_000_000;

  private final HeadStart headStart = new HeadStart();

  @Test
  void settlesAtTheLowerQuartileOfTheDelays() {
    new SplittableRandom(1).longs(2_000, 40_000, 80_000).forEach(headStart::observe);

    assertThat(headStart.of(LONG_WAIT)).isBetween(40_000L, 60_000L);
  }

  @Test
  void staysAtZeroOnAClockThatIsNeverLate() {
    observe(100, 0);

    assertThat(headStart.of(LONG_WAIT)).isZero();
  }

  @Test
  void leavesMostOfAShortWaitAsleep() {
    observe(100, 50_000);

    assertThat(headStart.of(40_000)).isEqualTo(10_000);
  }

  @Test
  void isBoundedOnAnOverloadedMachineAndRecovers() {
    observe(10_000, 50_000_000);
    assertThat(headStart.of(LONG_WAIT)).isEqualTo(200_000);

    observe(100, 5_000);
    assertThat(headStart.of(LONG_WAIT)).isLessThan(10_000);
  }

  private void observe(int times, long delayNanos) {
    LongStream.generate(() -> delayNanos).limit(times).forEach(headStart::observe);
  }
}

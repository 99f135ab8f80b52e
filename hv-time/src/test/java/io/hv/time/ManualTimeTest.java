package io.hv.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ManualTimeTest {
  private final ManualTime time = new ManualTime(new TimeStamp(1_000));

  @Test
  void stepsSmallerThanAMicrosecondAddUp() {
    for (int i = 0; i < 25; i++) {
      time.advance(Duration.ofNanos(100));
    }
    assertThat(time.nanoTime()).isEqualTo(2_500);
    assertThat(time.now()).isEqualTo(new TimeStamp(1_002));
  }

  @Test
  void wallClockStepsAlone() {
    time.advance(Duration.ofMillis(1));
    time.setWallClock(new TimeStamp(5));
    time.advance(Duration.ofMillis(1));
    assertThat(time.nanoTime()).isEqualTo(2_000_000);
    assertThat(time.now()).isEqualTo(new TimeStamp(1_005));
  }

  @Test
  void monotonicClockNeitherGoesBackNorWraps() {
    assertThatIllegalArgumentException().isThrownBy(() -> time.advance(Duration.ofNanos(-1)));
    assertThatIllegalArgumentException().isThrownBy(() -> time.advance(Duration.ofDays(110_000)));
    assertThat(time.nanoTime()).isZero();
  }
}

package io.hv.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DriftTest {
  @Test
  void slowLeakIsFound() {
    assertThat(growing(i -> new Sample(9000 + 60L * i, 0, 0, 12, 90 + i / 5, 72)))
        .containsExactly("heap, KiB", "descriptors");
  }

  @Test
  void warmingUpAndPassingPeaksAreNoLeak() {
    assertThat(growing(i -> new Sample(1000L * Math.min(i, 9), i % 3 * 50_000L, 0, 12, 90, 72)))
        .isEmpty();
  }

  private static List<String> growing(IntFunction<Sample> sample) {
    List<Sample> samples = IntStream.range(0, Soak.SAMPLES).mapToObj(sample).toList();
    return Drift.of(samples, Drift.WHEN_WARM).stream()
        .filter(drift -> !drift.isFlat())
        .map(Drift::name)
        .toList();
  }
}

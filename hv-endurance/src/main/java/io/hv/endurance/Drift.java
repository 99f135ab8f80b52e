package io.hv.endurance;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * How far one measure moved between the second quarter of a soak and the last. The first is for
 * warming up. A quarter's figure is its lowest, since work in flight only adds, and a leak lifts
 * the floor.
 */
record Drift(String name, long before, long after, long allowed) {
  /** What a warm JVM's compiler, thread pools and spare arrays may still add. */
  static final Sample WHEN_WARM = new Sample(1024, 4096, 8192, 2, 2, 2);

  static List<Drift> of(List<Sample> samples, Sample allowed) {
    return List.of(
        of("heap, KiB", samples, allowed, Sample::heapKib),
        of("native memory, KiB", samples, allowed, Sample::nativeKib),
        of("resident memory, KiB", samples, allowed, Sample::residentKib),
        of("threads", samples, allowed, Sample::threads),
        of("descriptors", samples, allowed, Sample::descriptors),
        of("connections", samples, allowed, Sample::connections));
  }

  private static Drift of(
      String name, List<Sample> samples, Sample allowed, ToLongFunction<Sample> measure) {
    int quarter = samples.size() / 4;
    return new Drift(
        name,
        lowest(samples.subList(quarter, 2 * quarter), measure),
        lowest(samples.subList(3 * quarter, samples.size()), measure),
        measure.applyAsLong(allowed));
  }

  private static long lowest(List<Sample> samples, ToLongFunction<Sample> measure) {
    return samples.stream().mapToLong(measure).min().orElseThrow();
  }

  boolean isFlat() {
    return after - before <= allowed;
  }

  @Override
  public String toString() {
    return "%s: %,d, then %,d (%s)".formatted(name, before, after, isFlat() ? "flat" : "GROWING");
  }
}

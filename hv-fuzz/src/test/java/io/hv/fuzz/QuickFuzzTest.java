package io.hv.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The form of fuzzing that every build can afford, on inputs that are the same each time. */
class QuickFuzzTest {
  private static final int SMALL_BYTES = 6000;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  @ParameterizedTest
  @EnumSource
  void mutatedSeedsKeepEveryProperty(Targets name) {
    Target target = name.create();
    List<byte[]> seeds = target.seeds().stream().map(text -> new Seed(text).bytes()).toList();

    Stream.concat(
            seeds.stream(), Stream.generate(new Mutator(seeds)::next).limit(target.quickRuns()))
        .forEach(
            input ->
                assertDoesNotThrow(
                    () -> target.check(input),
                    () -> name + " fails on \"" + Seed.show(input) + "\""));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NETTY")
  void timeIsLinear(Targets name) {
    Target target = name.create();
    List<Seed> shapes = target.seeds().stream().map(Seed::new).filter(Seed::grows).toList();

    assertThat(shapes).isNotEmpty();
    for (Seed shape : shapes) {
      assertTrue(
          IntStream.range(0, 8).anyMatch(_ -> scales(target, shape)),
          name + " is slower than linear on more of \"" + Seed.show(shape.bytes()) + "\"");
    }
  }

  /**
   * Ten times the input may take forty times as long, where a square would take a hundred. The JIT
   * can spoil a round, but not every one. Other processes do not count in a thread's own time.
   */
  private static boolean scales(Target target, Seed shape) {
    long large = cpuNanos(target, shape.grownTo(10 * SMALL_BYTES));
    return large <= 40 * cpuNanos(target, shape.grownTo(SMALL_BYTES)) + 2_000_000;
  }

  private static long cpuNanos(Target target, byte[] input) {
    long start = THREADS.getCurrentThreadCpuTime();
    target.check(input);
    return THREADS.getCurrentThreadCpuTime() - start;
  }
}

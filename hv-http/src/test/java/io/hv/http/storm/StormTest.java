package io.hv.http.storm;

import static java.util.Collections.nCopies;

import io.hv.sim.Simulation;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.opentest4j.MultipleFailuresError;

/**
 * Runs {@code storm.count} storms from the seed {@code storm.first}. A single storm prints what
 * happens in it.
 */
class StormTest {
  private static final long FIRST = Long.getLong("storm.first", 0);
  private static final long COUNT = Long.getLong("storm.count", 400);
  private static final int MAX_FAILURES = 20;

  private enum Kind {
    TCP,
    UDP,
    PIPELINE,
    CLIENT,
    EVENTS,
    WEBSOCKET
  }

  /** Those with more states get more seeds. */
  private static final List<Kind> MIX =
      Stream.of(
              nCopies(4, Kind.TCP),
              nCopies(1, Kind.UDP),
              nCopies(4, Kind.PIPELINE),
              nCopies(6, Kind.CLIENT),
              nCopies(2, Kind.EVENTS),
              nCopies(3, Kind.WEBSOCKET))
          .flatMap(List::stream)
          .toList();

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // The count decides, and each storm ends by itself.
  void nothingIsLostLeakedOrStuck() {
    List<AssertionError> failures =
        LongStream.range(FIRST, FIRST + COUNT)
            .parallel()
            .mapToObj(seed -> run(seed, COUNT == 1))
            .flatMap(Optional::stream)
            .limit(MAX_FAILURES)
            .toList();
    if (!failures.isEmpty()) {
      throw new MultipleFailuresError("storms failed", failures);
    }
  }

  /** A seed repeats exactly, but for TLS, which draws bytes of its own. */
  static Optional<AssertionError> run(long seed, boolean tracing) {
    String what = "";
    try (Simulation sim = Simulation.seeded(seed)) {
      Storm storm = new Storm(sim, seed, tracing);
      Kind kind = storm.dice.pick(MIX);
      what = kind + " " + storm;
      switch (kind) {
        case TCP -> new TcpStorm(storm).start();
        case UDP -> new UdpStorm(storm).start();
        case PIPELINE -> new PipelineStorm(storm).start();
        case CLIENT -> new ClientStorm(storm).start();
        case EVENTS -> new EventStorm(storm).start();
        case WEBSOCKET -> new WebSocketStorm(storm).start();
      }
      storm.run();
      return Optional.empty();
    } catch (RuntimeException | AssertionError failure) {
      String report =
          """
          seed %d, %s: %s
          replay: mvn test -Dquick -pl hv-http -am -Dtest=StormTest \
          -Dsurefire.failIfNoSpecifiedTests=false -Dstorm.first=%d -Dstorm.count=1
          """
              .formatted(seed, what, failure, seed);
      return Optional.of(new AssertionError(report, failure));
    }
  }
}

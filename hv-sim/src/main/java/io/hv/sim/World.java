package io.hv.sim;

import io.hv.time.TimeStamp;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;

/** All that the loops of one simulation share. */
final class World {
  private static final TimeStamp START = TimeStamp.of(Instant.parse("2030-01-01T00:00:00Z"));

  final Engine engine;
  final Topology topology;
  final Names names;
  final Set<SimChannel> openChannels = new LinkedHashSet<>();
  private volatile TimeStamp wallClockAtZero = START;

  World(Engine engine) {
    this.engine = engine;
    topology = new Topology(engine);
    names = new Names(engine, topology);
  }

  /** Reads the wall clock of a host that keeps good time. */
  TimeStamp now() {
    return wallClockAtZero.plus(wholeMicrosElapsed());
  }

  void setWallClock(TimeStamp stamp) {
    wallClockAtZero = stamp.plus(wholeMicrosElapsed().negated());
    topology.hosts().forEach(host -> host.clockError = Duration.ZERO);
  }

  private Duration wholeMicrosElapsed() {
    return Duration.ofNanos(engine.timeline.now() / 1000 * 1000);
  }
}

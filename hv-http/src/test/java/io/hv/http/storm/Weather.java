package io.hv.http.storm;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import io.hv.loop.EventLoop;
import io.hv.sim.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The faults that come from outside a program: those of the network, the clocks and the loops. */
final class Weather {
  private final Storm storm;
  private final Dice dice;
  private final Network network;
  private final List<String> hosts = new ArrayList<>();
  private final List<EventLoop> loops = new ArrayList<>();

  Weather(Storm storm) {
    this.storm = storm;
    dice = storm.dice;
    network = storm.sim.network();
  }

  void cover(String host, EventLoop loop) {
    loops.add(loop);
    if (!hosts.contains(host)) {
      hosts.add(host);
    }
    if (storm.has(Fault.LONG_TURNS)) {
      loop.execute(() -> LongTurns.afflict(loop, dice));
    }
  }

  void start() {
    Duration least = dice.time(ofMillis(5));
    network.latency(least, least.plus(dice.time(ofMillis(20))));
    network.splitReads(storm.has(Fault.SPLIT_READS));
    schedule(Fault.STALLS, this::slowLookUps);
    schedule(Fault.RESETS, () -> onSomeLink(this::reset));
    schedule(Fault.PARTITIONS, () -> onSomeLink(this::partition));
    schedule(Fault.CLOCK_STEPS, this::stepClock);
    schedule(Fault.LOOP_ENDS, this::endLoop);
  }

  /** Makes the network perfect, so that not even a tight timeout is an excuse. */
  void clear() {
    network.latency(Duration.ZERO, Duration.ZERO);
    hosts.forEach(host -> network.lookUpTime(host, Duration.ZERO));
  }

  private void schedule(Fault fault, Runnable strike) {
    if (storm.has(fault)) {
      do {
        storm.sometime(strike);
      } while (dice.oneIn(2));
    }
  }

  private void onSomeLink(BiConsumer<String, String> strike) {
    String one = dice.pick(hosts);
    strike.accept(one, dice.pick(hosts.stream().filter(host -> !host.equals(one)).toList()));
  }

  private void slowLookUps() {
    network.lookUpTime(dice.pick(hosts), storm.stall());
  }

  private void reset(String one, String other) {
    storm.ledger.note("reset between %s and %s", one, other);
    network.resetConnections(one, other);
  }

  private void partition(String one, String other) {
    Duration time = dice.time(ofMinutes(3));
    storm.ledger.note("partition between %s and %s for %s", one, other, time);
    network.partition(one, other);
    storm.after(time, () -> network.heal(one, other));
  }

  private void stepClock() {
    Duration step = dice.time(ofDays(10));
    storm.sim.stepWallClock(dice.pick(hosts), dice.oneIn(2) ? step : step.negated());
  }

  private void endLoop() {
    EventLoop loop = dice.pick(loops);
    storm.ledger.note("loop %s ends", loop.name());
    Ledger.Promise ended = storm.ledger.expect("the end of loop " + loop.name());
    loop.shutdown(dice.time(ofMillis(100))).whenComplete((_, failure) -> ended.keep(failure));
  }
}

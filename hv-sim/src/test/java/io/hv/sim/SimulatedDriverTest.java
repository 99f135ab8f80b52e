package io.hv.sim;

import io.hv.loop.driver.Driver;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

final class SimulatedDriverTest extends DriverContract {
  private final World world = new World(new Engine(1, Duration.ofSeconds(5)));
  private final Set<Driver> turnCame = new HashSet<>();

  @Override
  Driver open() {
    SimDriver opened = new SimDriver(world, world.topology.host("host"));
    opened.start(() -> turnCame.add(opened));
    return opened;
  }

  @Override
  void poll(Driver polled, long deadlineNanos) {
    turnCame.remove(polled);
    polled.poll(deadlineNanos);
    polled.simulateWait(() -> turnCame.contains(polled), Driver.FOREVER);
    // The contract waits for time to pass while channels stay ready, so a turn has to cost some.
    polled.simulateWait(() -> false, 10_000);
  }
}

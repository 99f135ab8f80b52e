package app;

import io.hv.loop.EventLoop;
import io.hv.sim.Simulation;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

public final class Main {
  public static void main(String[] args) {
    try (Simulation sim = Simulation.seeded(1)) {
      EventLoop loop = sim.loop("app");
      long start = loop.nanoTime();
      sim.await(loop.delay(Duration.ofHours(1)));
      System.out.println(Duration.ofNanos(loop.nanoTime() - start).truncatedTo(ChronoUnit.SECONDS));
    }
  }
}

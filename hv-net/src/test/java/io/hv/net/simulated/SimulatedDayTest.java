package io.hv.net.simulated;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.sim.Simulation;
import org.junit.jupiter.api.Test;

class SimulatedDayTest {
  private static final String MESSAGE = "still here\n";

  @Test
  void aHundredConnectionsEchoAMessageEveryTenSecondsForADay() {
    long[] echoed = new long[100];
    try (Simulation sim = Simulation.seeded(1)) {
      sim.network().latency(ofMillis(1), ofMillis(40));
      TcpServer server =
          TcpServer.on(sim.loops("api", 4))
              .idleTimeout(ofSeconds(30))
              .handler(TcpConnection::send)
              .listen("api", 7);
      EventLoop users = sim.loop("users");
      for (int i = 0; i < echoed.length; i++) {
        int user = i;
        TcpClient.on(users)
            .heartbeat(ofSeconds(10), connection -> connection.send(MESSAGE))
            .handler((_, in) -> echoed[user] += in.readBytes().length)
            .connect("api", 7);
      }

      sim.runFor(ofDays(1).plusSeconds(5));

      assertThat(echoed).containsOnly(8640L * MESSAGE.length());
      assertThat(server.connectionCount()).isEqualTo(100);
    }
  }
}

package io.hv.net.simulated;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.net.Backoff;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.sim.Simulation;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Runs reconnecting clients through every kind of fault, and notes all that each side sees. */
class ReplayTest {
  @Test
  void oneSeedGivesTheSameBytesAtTheSameTimes() {
    for (long seed = 0; seed < 5; seed++) {
      List<String> first = trace(seed);

      assertThat(trace(seed)).isEqualTo(first);
      assertThat(first).hasSizeGreaterThan(500);
      assertThat(String.join("\n", first))
          .contains("Connection reset", "SocketTimeoutException", "could not connect");
    }
  }

  @Test
  void differentSeedsGiveDifferentRuns() {
    assertThat(LongStream.range(0, 5).mapToObj(seed -> trace(seed).subList(0, 20)))
        .doesNotHaveDuplicates();
  }

  private static List<String> trace(long seed) {
    List<String> trace = new ArrayList<>();
    try (Simulation sim = Simulation.seeded(seed)) {
      sim.network().latency(ofMillis(1), ofMillis(40));
      TcpServer.on(sim.loops("api", 3))
          .idleTimeout(ofSeconds(20))
          .handler(new Tracer(trace, true))
          .listen("api", 7);
      for (int i = 0; i < 6; i++) {
        EventLoop loop = sim.loop("user" + i % 2);
        TcpClient.on(loop)
            .readTimeout(ofSeconds(5))
            .heartbeat(ofSeconds(1), connection -> connection.send(noise(loop)))
            .reconnect(Backoff.exponential(ofMillis(100), ofSeconds(10)))
            .onConnectFailure(cause -> trace.add(loop.nanoTime() + " could not connect " + cause))
            .handler(new Tracer(trace, false))
            .connect("api", 7);
      }

      sim.runFor(ofSeconds(20));
      sim.network().resetConnections("api", "user0").partition("api", "user1");
      sim.runFor(ofMinutes(1));
      sim.network().heal("api", "user1");
      sim.runFor(ofSeconds(30));
    }
    return trace;
  }

  private static byte[] noise(EventLoop loop) {
    byte[] bytes = new byte[loop.random().nextInt(1, 50)];
    loop.random().nextBytes(bytes);
    return bytes;
  }

  private record Tracer(List<String> trace, boolean echo) implements ConnectionHandler {
    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      byte[] bytes = in.readBytes();
      note(connection, HexFormat.of().formatHex(bytes));
      if (echo) {
        connection.loop().offload(() -> connection.send(bytes));
      }
    }

    @Override
    public void onClose(TcpConnection connection, Throwable cause) {
      note(connection, "closed " + cause);
    }

    private void note(TcpConnection connection, String what) {
      EventLoop loop = connection.loop();
      trace.add(loop.nanoTime() + " " + loop.name() + connection.remoteAddress() + " " + what);
    }
  }
}

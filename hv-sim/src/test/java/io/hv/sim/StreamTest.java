package io.hv.sim;

import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One connection from "user" to "api", which holds 100 bytes at one end and 50 at the other. */
class StreamTest {
  @AutoClose private final Simulation sim = Simulation.seeded(3);
  private final Machine api = new Machine(sim, "api");
  private final Machine user = new Machine(sim, "user");
  private Listener listener;
  private Socket client;
  private Socket server;

  @BeforeEach
  void connect() throws IOException {
    listener = api.driver().listen(api.at("api", 80), Map.of(SO_RCVBUF, 50));
    client = user.driver().connect(user.at("api", 80), Map.of(SO_SNDBUF, 100));
    sim.runFor(ZERO);
    server = listener.accept(api.driver());
  }

  private int fill() throws IOException {
    int total = 0;
    for (int round = 0; round < 5; round++) {
      total += client.write(user.bytes("x".repeat(1000)));
      sim.runFor(ZERO);
    }
    return total;
  }

  @Test
  void bothEndsAgreeOnTheirAddresses() {
    assertThat(server.remoteAddress()).isEqualTo(client.localAddress());
    assertThat(server.remoteAddress()).hasToString("/10.0.0.2:32768");
    assertThat(server.localAddress()).hasToString("/10.0.0.1:80");
  }

  @Test
  void theTwoBuffersBoundWhatAWriterGetsRidOf() throws IOException {
    assertThat(fill()).isEqualTo(150);

    server.read(api.driver().ioBuffer().clear().limit(1));
    sim.runFor(ZERO);
    assertThat(fill()).isEqualTo(1);
  }

  @Test
  void aPartitionLeavesOnlyTheSendBuffer() throws IOException {
    sim.network().partition("user", "api");

    assertThat(fill()).isEqualTo(100);
  }

  @Test
  void dataTakesTheLatency() throws IOException {
    sim.network().latency(ofMillis(20), ofMillis(20));
    client.write(user.bytes("hello"));

    sim.runFor(ofMillis(20).minusNanos(1));
    assertThat(api.drain(server)).isEmpty();
    sim.runFor(ofNanos(1));
    assertThat(api.drain(server)).isEqualTo("hello");
  }

  @Test
  void dataIsHeldOverAPartitionAndKeepsItsOrder() throws IOException {
    sim.network().latency(ofMillis(1), ofMillis(500));
    for (char c = 'a'; c <= 'z'; c++) {
      client.write(user.bytes("" + c));
    }
    client.close();
    sim.network().partition("api", "user");

    sim.runFor(ofHours(1));
    assertThat(api.drain(server)).isEmpty();
    sim.network().heal("user", "api");
    sim.runFor(ofMillis(500));
    assertThat(api.drain(server)).isEqualTo("abcdefghijklmnopqrstuvwxyz|");
  }

  @Test
  void readsAreSplitUnlessThatIsTurnedOff() throws IOException {
    assertThat(firstReadSizes()).contains(40).anyMatch(size -> size < 40).doesNotContain(0);

    sim.network().splitReads(false);
    assertThat(firstReadSizes()).containsOnly(40);
  }

  private List<Integer> firstReadSizes() throws IOException {
    List<Integer> sizes = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      client.write(user.bytes("x".repeat(40)));
      sim.runFor(ZERO);
      sizes.add(server.read(api.driver().ioBuffer().clear()));
      api.drain(server);
    }
    return sizes;
  }

  @Test
  void closeDeliversWhatTheSendBufferHeld() throws IOException {
    fill();
    client.close();
    sim.runFor(ZERO);

    assertThat(api.drain(server)).isEqualTo("x".repeat(150) + "|");
  }

  @Test
  void closingWithUnreadInputResetsAndLosesTheSendBuffer() throws IOException {
    server.write(api.bytes("unread"));
    fill();
    client.close();
    sim.runFor(ZERO);

    assertThatThrownBy(() -> api.drain(server)).hasMessage("Connection reset");
    assertThat(api.driver().ioBuffer().position()).isEqualTo(50);
  }

  @Test
  void writingToAClosedPeerWorksOnceAndThenFails() throws IOException {
    server.close();
    sim.runFor(ZERO);

    assertThat(client.write(user.bytes("a"))).isEqualTo(1);
    sim.runFor(ZERO);
    assertThatThrownBy(() -> client.write(user.bytes("b"))).isInstanceOf(IOException.class);
  }

  @Test
  void resetConnectionsBreaksBothEndsAndLosesWhatWasOnItsWay() throws IOException {
    sim.network().partition("api", "user");
    client.write(user.bytes("lost"));

    sim.network().resetConnections("api", "user").heal("api", "user");
    sim.runFor(ZERO);

    assertThatThrownBy(() -> user.drain(client)).hasMessage("Connection reset");
    assertThatThrownBy(() -> api.drain(server)).hasMessage("Connection reset");
    assertThat(api.driver().ioBuffer().position()).isZero();
  }

  @Test
  void aRefusalTakesARoundTrip() throws IOException {
    sim.network().latency(ofMillis(20), ofMillis(20));

    assertThatThrownBy(() -> finish(user.connect("api", 81)))
        .isInstanceOf(ConnectException.class)
        .hasMessage("Connection refused");
    assertThat(sim.elapsed()).isEqualTo(ofMillis(40));
  }

  @Test
  void connectingAcrossAPartitionOrToNobodyTimesOut() throws IOException {
    sim.network().partition("api", "user");

    assertThatThrownBy(() -> finish(user.connect("api", 80))).hasMessage("Connection timed out");
    assertThatThrownBy(() -> finish(user.connect("10.9.9.9", 80))).hasMessageContaining("timed");
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(2 * 127));
    sim.network().heal("api", "user");
    sim.runFor(ZERO);
    assertThat(listener.accept(api.driver())).isNull();
  }

  @Test
  void connectingSucceedsIfThePartitionHealsInTime() throws IOException {
    sim.network().partition("api", "user");
    Socket second = user.connect("api", 80);
    sim.runFor(ofSeconds(100));

    sim.network().heal("api", "user");
    finish(second);

    assertThat(listener.accept(api.driver()).remoteAddress()).isEqualTo(second.localAddress());
  }

  @Test
  void aFullBacklogMakesClientsWait() throws IOException {
    for (int i = 0; i < 4096; i++) {
      user.connect("api", 80);
    }
    Socket last = user.connect("api", 80);
    sim.runFor(ofMillis(1500));

    listener.accept(api.driver());
    finish(last);

    assertThat(sim.elapsed()).isEqualTo(ofSeconds(2));
  }

  private void finish(Socket socket) throws IOException {
    boolean[] ready = {false};
    socket.watch(
        (_, _) -> {
          socket.interest(false, false);
          ready[0] = true;
        });
    socket.interest(false, true);
    sim.runUntil(() -> ready[0]);
    socket.finishConnect();
  }

  @Test
  void sendFileSendsWhatFitsOfARealFile(@TempDir Path folder) throws IOException {
    Path path = Files.writeString(folder.resolve("digits"), "0123456789".repeat(20));
    try (FileHandle file = user.driver().openFile(path)) {
      assertThat(client.sendFile(file, 5, 1000)).isEqualTo(100);
      assertThat(client.sendFile(file, 105, 1000)).isZero();
      assertThat(client.sendFile(file, 200, 1000)).isEqualTo(-1);
    }
    sim.runFor(ZERO);

    assertThat(api.drain(server)).isEqualTo("5678901234".repeat(10));
  }
}

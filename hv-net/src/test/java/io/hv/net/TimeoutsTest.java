package io.hv.net;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.sim.Simulation;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TimeoutsTest {
  @AutoClose private final Simulation sim = Simulation.seeded(1);
  private final Recorder serverSide = new Recorder();
  private final TcpServer.Builder server = TcpServer.on(sim.loop("server")).handler(serverSide);

  private TcpConnection connect(ConnectionHandler handler) {
    server.listen("server", 1);
    return sim.await(TcpClient.on(sim.loop("client")).handler(handler).connectOnce("server", 1));
  }

  @Test
  void idleTimeoutCountsFromTheLastTrafficEitherWay() {
    server.idleTimeout(ofSeconds(60));
    TcpConnection client = connect(new Recorder());
    sim.runFor(ofSeconds(59));
    client.send("in");
    sim.runFor(ofSeconds(59));
    serverSide.opened.join().send("out");
    assertThat(sim.await(serverSide.closed))
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessage("the connection was idle for 1m");
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(59 + 59 + 60));
  }

  @Test
  void heartbeatsFillSilenceButDoNotSatisfyTheReadTimeout() {
    server.readTimeout(ofSeconds(35)).heartbeat(ofSeconds(10), quiet -> quiet.send("."));
    Recorder clientSide = new Recorder();
    connect(clientSide);
    sim.runFor(ofSeconds(12));
    serverSide.opened.join().send("news");
    assertThat(sim.await(serverSide.closed)).hasMessage("the peer sent nothing for 35s");
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(35));
    assertThat(clientSide.text()).isEqualTo(".news..");
  }

  @Test
  void pausedTimeDoesNotCount() {
    server.readTimeout(ofSeconds(5)).idleTimeout(ofSeconds(5));
    connect(new Recorder());
    TcpConnection connection = sim.await(serverSide.opened);
    connection.pauseReading();
    sim.runFor(ofHours(1));
    connection.resumeReading();
    sim.await(serverSide.closed);
    assertThat(sim.elapsed()).isEqualTo(ofHours(1).plusSeconds(5));
  }

  @Test
  void outputThatMakesNoProgressEndsTheConnection() {
    connect(new Recorder()).pauseReading();
    TcpConnection connection = sim.await(serverSide.opened);
    sim.runFor(ofHours(1));
    connection.send(new byte[16 << 20]);
    assertThat(sim.await(serverSide.closed)).hasMessage("the peer took no output for 1m");
    assertThat(sim.elapsed()).isEqualTo(ofHours(1).plusSeconds(60));
  }

  @Test
  void aSlowDownloadThatKeepsMovingIsSpared() {
    server.idleTimeout(ofHours(1));
    Recorder slow =
        new Recorder() {
          @Override
          public synchronized void onMessage(TcpConnection connection, Buffer in) {
            super.onMessage(connection, in);
            connection.pauseReading();
            connection.runAfter(ofSeconds(50), connection::resumeReading);
          }
        };
    connect(slow);
    TcpConnection connection = sim.await(serverSide.opened);
    connection.send(new byte[8 << 20]);
    connection.close();
    assertThat(sim.await(slow.closed)).isNull();
    assertThat(slow.bytes()).hasSize(8 << 20);
    assertThat(sim.elapsed()).isGreaterThan(ofSeconds(500));
  }

  @Test
  void closeDrainsUntilThePeerIsQuietAndNoLongerThanThirtySeconds() {
    ConnectionHandler stubborn =
        new Recorder() {
          @Override
          public void onEndOfInput(TcpConnection connection) {
            connection.runEvery(ofMillis(700), () -> connection.send("still here"));
          }
        };
    connect(stubborn);
    sim.await(serverSide.opened).close();
    assertThat(sim.await(serverSide.closed)).isNull();
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(30));
    assertThat(serverSide.text()).isEmpty();
  }

  @Test
  void closeGivesASilentPeerTwoSeconds() {
    connect(new Recorder()).pauseReading();
    sim.runFor(Duration.ZERO);
    sim.await(serverSide.opened).close();
    assertThat(sim.await(serverSide.closed)).isNull();
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(2));
  }
}

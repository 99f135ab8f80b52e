package io.hv.net;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.sim.Simulation;
import java.net.SocketException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a relayed stream ends, as its reader sees it: cleanly only if it is whole. */
class RelayTest {
  @AutoClose private final Simulation sim = Simulation.seeded(4);
  private final Recorder origin = new Recorder();
  private final Recorder user = new Recorder();
  private final Recorder front = new Recorder();
  private final Recorder back = new Recorder();
  private TcpServer proxy;

  @BeforeEach
  void connectBothSides() {
    TcpServer.on(sim.loop("origin")).handler(origin).listen("origin", 1);
    proxy =
        TcpServer.on(sim.loop("proxy")).readTimeout(ofMinutes(5)).handler(front).listen("proxy", 1);
    TcpClient.on(sim.loop("user")).handler(user).connect("proxy", 1);
    TcpClient.on(sim.await(front.opened).loop()).handler(back).connect("origin", 1);
    sim.runFor(ofSeconds(1));
  }

  private void relay() {
    TcpConnection accepted = sim.await(front.opened);
    accepted.loop().execute(() -> accepted.relayWith(back.opened.join()));
    sim.runFor(ofSeconds(1));
  }

  private void assertReset(Recorder end) {
    assertThat(sim.await(end.closed)).isInstanceOf(SocketException.class);
  }

  @Test
  void aResetIsPassedOn() {
    relay();
    sim.await(origin.opened).send("half of it");
    sim.runUntil(() -> user.text().equals("half of it"));
    sim.await(origin.opened).abort();
    assertReset(user);
    assertThat(sim.await(front.closed)).hasMessageContaining("relay broke");
  }

  @Test
  void aResetFromBeforeTheRelayIsPassedOn() {
    sim.await(user.opened).abort();
    assertReset(front);
    relay();
    assertReset(origin);
  }

  @Test
  void anAbortInTheMiddleResetsBothEnds() {
    relay();
    sim.await(back.opened).abort();
    assertReset(user);
    assertReset(origin);
  }

  @Test
  void theEndOfTheGraceResetsBothEnds() {
    relay();
    proxy.shutdown(ofSeconds(3));
    assertReset(user);
    assertReset(origin);
    assertThat(sim.await(front.closed)).hasMessage("the server shut down");
  }

  @Test
  void anUploadThatIsCutAfterTheAnswerHasEndedIsReset() {
    relay();
    sim.await(user.opened).pauseReading();
    sim.runFor(ofSeconds(1));
    sim.await(origin.opened).shutdownOutput();
    proxy.shutdown(ofSeconds(3));
    assertReset(origin);
  }

  @Test
  void aTimeoutResetsBothEnds() {
    relay();
    assertReset(user);
    assertReset(origin);
    assertThat(sim.await(front.closed)).hasMessage("the peer sent nothing for 5m");
  }

  @Test
  void aCloseInTheMiddleIsCleanAtBothEnds() {
    relay();
    sim.await(front.opened).close();
    assertThat(sim.await(user.closed)).isNull();
    assertThat(sim.await(origin.closed)).isNull();
  }

  @Test
  void aStreamThatHasEndedIsDeliveredThoughItsSourceIsThenReset() {
    relay();
    TcpConnection reader = sim.await(user.opened);
    reader.pauseReading();
    sim.runFor(ofSeconds(1));
    sim.await(origin.opened).send(new byte[500_000]);
    sim.await(origin.opened).close();
    sim.runFor(ofSeconds(5));
    for (int i = 0; i < 2; i++) {
      reader.send("too late");
      sim.runFor(ofSeconds(1));
    }
    assertReset(back);

    reader.resumeReading();
    assertThat(sim.await(user.closed)).isNull();
    assertThat(user.bytes()).hasSize(500_000);
  }
}

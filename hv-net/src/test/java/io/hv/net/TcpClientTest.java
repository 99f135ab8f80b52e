package io.hv.net;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.loop.EventLoop;
import io.hv.sim.Simulation;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TcpClientTest {
  @AutoClose private final Simulation sim = Simulation.seeded(2);
  private final EventLoop serverLoop = sim.loop("server");
  private final EventLoop loop = sim.loop("client");
  private final Recorder recorder = new Recorder();
  private final List<Throwable> failures = new ArrayList<>();
  private final TcpClient.Builder client =
      TcpClient.on(loop).handler(recorder).onConnectFailure(failures::add);

  private TcpServer serve() {
    return TcpServer.on(serverLoop).handler(TcpConnection::send).listen("server", 1);
  }

  @Test
  void failuresNameTheTargetAndTheCause() {
    assertThatThrownBy(client.connectOnce("server", 1)::join)
        .cause()
        .isInstanceOf(ConnectException.class)
        .hasMessageStartingWith("cannot connect to server:1: connection refused");
    assertThatThrownBy(client.connectOnce("nowhere", 1)::join)
        .cause()
        .isInstanceOf(UnknownHostException.class)
        .hasMessage("cannot connect to nowhere:1: unknown host");
    sim.network().partition("client", "server");
    assertThatThrownBy(client.connectOnce("server", 1)::join)
        .cause()
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessage("cannot connect to server:1: connecting timed out after 10s");
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(10));
    assertThat(failures).isEmpty();
  }

  @Test
  void aLookUpThatHangsTimesOutWhileTheLoopRuns() {
    sim.network().lookUpTime("server", ofDays(100));
    client.connectTimeout(ofSeconds(3)).connect("server", 1);
    sim.await(loop.delay(ofSeconds(4)));
    assertThat(failures).singleElement().asString().contains("look-up timed out after 3s");
  }

  @Test
  void addressesThatRefuseOrStaySilentLeaveTimeForTheNext() {
    sim.loop("refusing");
    sim.loop("silent");
    sim.network().alias("pool", "refusing", "silent", "server").partition("client", "silent");
    TcpServer server = serve();
    assertThat(sim.await(client.connectOnce("pool", 1)).remoteAddress())
        .isEqualTo(server.address());
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(5));
  }

  @Test
  void backOffKeepsGrowingWhileTheServerDropsEveryConnection() {
    List<Duration> accepts = new ArrayList<>();
    Recorder dropper =
        new Recorder() {
          @Override
          public void onOpen(TcpConnection connection) {
            accepts.add(sim.elapsed());
            connection.close();
          }
        };
    TcpServer.on(serverLoop).handler(dropper).listen("server", 1);
    client.reconnect(Backoff.exponential(ofSeconds(1), ofSeconds(8))).connect("server", 1);
    sim.runUntil(() -> accepts.size() == 7);

    long[] nominalMillis = {1000, 2000, 4000, 8000, 8000, 8000};
    List<Duration> waits = new ArrayList<>();
    for (int i = 0; i < nominalMillis.length; i++) {
      waits.add(accepts.get(i + 1).minus(accepts.get(i)));
      assertThat(waits.get(i))
          .isBetween(ofMillis(nominalMillis[i] * 3 / 4), ofMillis(nominalMillis[i]));
    }
    assertThat(waits).doesNotHaveDuplicates();
  }

  @Test
  void aConnectionThatLastedStartsTheBackOffAfresh() {
    TcpClient running =
        client.reconnect(Backoff.exponential(ofSeconds(1), ofSeconds(60))).connect("server", 1);
    sim.runUntil(() -> failures.size() == 8);
    serve();
    sim.runFor(ofHours(1));
    TcpConnection first = running.connection().orElseThrow();
    sim.network().resetConnections("client", "server");
    sim.runFor(ofSeconds(1));
    assertThat(running.connection().orElseThrow()).isNotSameAs(first);
    assertThat(recorder.events).containsExactly("open", "close", "open");
  }

  @ParameterizedTest(name = "after {0} ms")
  @ValueSource(ints = {50, 150, 500})
  void aClientClosedWhileItResolvesConnectsOrWaitsStaysSilent(int millis) {
    sim.network().lookUpTime("server", ofMillis(100)).latency(ofMillis(50), ofMillis(50));
    TcpClient running = client.reconnect(Backoff.fixed(ofSeconds(1))).connect("server", 1);
    sim.runFor(ofMillis(millis));
    running.close();
    failures.clear();
    TcpServer server = serve();
    sim.runFor(ofHours(1));
    assertThat(failures).isEmpty();
    assertThat(recorder.events).isEmpty();
    assertThat(server.connectionCount()).isZero();
    assertThat(loop.stats().pendingTimers()).isZero();
  }

  @Test
  void closeDeliversWhatWasSentAndDoesNotReconnect() {
    Recorder serverSide = new Recorder();
    TcpServer.on(serverLoop).handler(serverSide).listen("server", 1);
    TcpClient running = client.reconnect(Backoff.fixed(ofSeconds(1))).connect("server", 1);
    sim.await(recorder.opened).send("goodbye");
    running.close();
    sim.runFor(ofHours(1));
    assertThat(serverSide.text()).isEqualTo("goodbye");
    assertThat(recorder.events).containsExactly("open", "close");
  }

  @Test
  void cancellingOneAttemptGivesItUp() {
    TcpServer server = serve();
    sim.network().latency(ofMillis(50), ofMillis(50));
    CompletableFuture<TcpConnection> attempt = client.connectOnce("server", 1);
    sim.runFor(ofMillis(10));
    attempt.cancel(false);
    sim.runFor(ofHours(1));
    assertThat(recorder.events).isEmpty();
    assertThat(server.connectionCount()).isZero();
  }

  @Test
  void aHandlerThatWillNotFinishIsCutWhenTheGraceIsOver() {
    serve();
    Recorder stubborn =
        new Recorder() {
          @Override
          public void onShutdown(TcpConnection connection) {}
        };
    TcpClient running = client.handler(stubborn).connect("server", 1);
    sim.await(stubborn.opened);
    sim.await(running.shutdown(ofSeconds(7)));
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(7));
    assertThat(sim.await(stubborn.closed)).hasMessage("the client shut down");
  }

  @Test
  void aClientThatReachesItselfIsRefusedAndTriesAgain() {
    int firstEphemeralPort = 32768;
    client.reconnect(Backoff.fixed(ofSeconds(1))).connect("127.0.0.1", firstEphemeralPort);
    sim.runUntil(() -> !failures.isEmpty());
    assertThat(failures.getFirst()).hasMessageEndingWith("the socket reached itself");
    assertThat(recorder.events).isEmpty();

    TcpServer.on(loop).handler(TcpConnection::send).listen("127.0.0.1", firstEphemeralPort);
    TcpConnection connection = sim.await(recorder.opened);
    assertThat(connection.localAddress()).isNotEqualTo(connection.remoteAddress());
  }
}

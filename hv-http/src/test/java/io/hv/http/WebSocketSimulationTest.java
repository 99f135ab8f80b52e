package io.hv.http;

import static io.hv.http.WebSocketTest.handshake;
import static io.hv.http.WebSocketTest.raw;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a server's sockets do over time, under load and across loops. */
class WebSocketSimulationTest extends LiveSimulation {
  private static final String PING = raw("89 00");
  private static final String PONG = raw("8a 80 00000000");
  private static final String PAYLOAD = "x".repeat(0x4000);

  private final WebSocketGroup room = new WebSocketGroup();
  private final List<WebSocket> sockets = new ArrayList<>();
  private final Heard heard =
      new Heard() {
        @Override
        public void onOpen(WebSocket socket) {
          sockets.add(socket);
          room.add(socket);
        }
      };

  private static String text(String letter) {
    return raw("81 81 00000000") + letter;
  }

  private Peer open(WebSocket.Listener listener) {
    routes.get("/ws", request -> WebSocket.accept(request, listener));
    return connect(handshake());
  }

  @Test
  void quietPeerThatAnswersPingsOutlivesEveryHttpTimeout() {
    Peer peer = open(heard);

    for (int beat = 0; beat < 40; beat++) {
      sim.runFor(ofSeconds(30));
      assertThat(peer.take()).isEqualTo(PING);
      peer.send(PONG);
    }

    assertThat(heard.events).isEmpty();
  }

  @Test
  void peerThatVanishesIsCutOffOneBeatAfterItsPing() {
    open(heard);
    sim.network().partition("api", "user");

    sim.runFor(ofSeconds(58));
    assertThat(heard.events).isEmpty();
    sim.runFor(ofSeconds(2));

    assertThat(heard.events).containsExactly("1006 the peer did not answer a ping in 30000 ms");
    assertThat(room.size()).isZero();
  }

  @Test
  void messageThatTricklesInCountsAsLife() {
    Peer peer = open(heard);

    for (char next : text("a").toCharArray()) {
      sim.runFor(ofSeconds(25));
      peer.send(String.valueOf(next));
    }
    passASecond();

    assertThat(heard.events).containsExactly("a");
  }

  @Test
  void heartbeatOfZeroSendsNothingAndSetsNoTimer() {
    WebSocketOptions silent = WebSocketOptions.defaults().withHeartbeat(Duration.ZERO);
    routes.get("/ws", request -> WebSocket.accept(request, silent, heard));
    Peer peer = connect(handshake());

    sim.runFor(ofHours(1));

    assertThat(peer.take()).isEmpty();
    assertThat(peer.closed).isFalse();
    assertThat(lastingTimers()).isZero();
  }

  @Test
  void pauseHoldsMessagesOfTheSameReadAndSparesThePeerFromTheHeartbeat() {
    sim.network().splitReads(false);
    Peer peer =
        open(
            (socket, text) -> {
              sockets.add(socket);
              heard.onText(socket, text);
              socket.pauseReading();
            });

    peer.send(text("a") + text("b"));
    sim.runFor(ofMinutes(10));
    assertThat(heard.events).containsExactly("a");
    sockets.getFirst().resumeReading();
    passASecond();

    assertThat(heard.events).containsExactly("a", "b");
  }

  @Test
  void peerThatAsksWithoutReadingIsHeldBackAndThenGetsEveryAnswer() {
    Peer peer =
        open(
            new Heard() {
              @Override
              public void onText(WebSocket socket, String text) {
                sockets.add(socket);
                socket.send(PAYLOAD);
              }

              @Override
              public void onWritable(WebSocket socket) {
                heard.onWritable(socket);
              }
            });
    peer.tcp.pauseReading();

    peer.send(text("a").repeat(400));
    sim.runFor(ofSeconds(5));
    assertThat(sockets).hasSizeBetween(64, 128);
    assertThat(sockets.getFirst().isWritable()).isFalse();
    peer.tcp.resumeReading();
    sim.runFor(ofSeconds(5));

    assertThat(peer.take().equals((raw("81 7e 4000") + PAYLOAD).repeat(400))).isTrue();
    assertThat(heard.events).containsOnly("writable");
  }

  @Test
  void broadcastReachesEveryLoopInOrderAndSkipsWhoWasRemoved() {
    Peer removed = open(heard);
    List<Peer> members = Stream.generate(() -> connect(handshake())).limit(6).toList();
    assertThat(sockets.stream().map(WebSocket::loop).distinct()).hasSize(3);

    room.send("a");
    room.remove(sockets.getFirst());
    room.send("b");
    passASecond();
    loops.next().execute(() -> Stream.of("c", "d").forEach(room::send));
    passASecond();

    assertThat(removed.take()).isEqualTo(raw("81 01 61"));
    assertThat(members.stream().map(Peer::take))
        .containsOnly(raw("81 01 61  81 01 62  81 01 63  81 01 64"));
  }

  @Test
  void memberThatNeverReadsIsDroppedAndHoldsNobodyBack() {
    WebSocketOptions silent = WebSocketOptions.defaults().withHeartbeat(Duration.ZERO);
    routes.get("/ws", request -> WebSocket.accept(request, silent, heard));
    connect(handshake()).tcp.pauseReading();
    Peer reader = connect(handshake());

    for (int second = 0; second < 100; second++) {
      room.send(PAYLOAD);
      passASecond();
      assertThat(reader.take()).hasSize(4 + PAYLOAD.length());
    }

    assertThat(heard.events).containsExactly("1006 the peer took no output for 1m");
    assertThat(room.size()).isEqualTo(1);
  }

  @Test
  void shutdownSendsGoingAwayOnEveryLoopAfterTheLastBroadcast() {
    List<Peer> peers = List.of(open(heard), connect(handshake()), connect(handshake()));
    sockets.getFirst().pauseReading();

    room.send("a");
    CompletableFuture<Void> stopped = server().shutdown(ofHours(1));
    passASecond();

    assertThat(stopped).isCompleted();
    assertThat(peers.stream().map(Peer::take))
        .containsOnly(raw("81 01 61  88 0f 03e9") + "shutting down");
    assertThat(heard.events).hasSize(3).containsOnly("1001 shutting down");
  }

  @Test
  void shutdownWithNoGraceStillSendsGoingAwayAfterASendFromAnotherThread() {
    Peer peer = open(heard);
    sockets.getFirst().send("a");
    passASecond();

    server().shutdown(Duration.ZERO);
    passASecond();

    assertThat(peer.take()).isEqualTo(raw("81 01 61  88 0f 03e9") + "shutting down");
  }

  @Test
  void timersEndWithTheSocket() {
    Peer peer = open(heard);
    WebSocket socket = sockets.getFirst();
    socket.runEvery(ofSeconds(2), () -> socket.send("a"));
    sim.runFor(ofSeconds(5));

    peer.send(raw("88 80 00000000"));

    assertThat(lastingTimers()).isZero();
    assertThat(peer.take()).isEqualTo(raw("81 01 61  81 01 61  88 00"));
    assertThat(heard.events).containsExactly("1005");
  }

  @Test
  void frameBehindAHandshakeThatIsAnsweredLaterIsDelivered() {
    routes.get(
        "/ws",
        request ->
            Reply.later(
                request
                    .loop()
                    .delay(ofSeconds(3))
                    .thenApply(_ -> WebSocket.accept(request, heard))));

    connect(handshake() + text("a")).tcp.shutdownOutput();
    sim.runFor(ofSeconds(5));

    assertThat(heard.events).containsExactly("a", "1006 the peer hung up without a close frame");
  }
}

package io.hv.http;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.http.HttpClientException.Stage;
import io.hv.net.Backoff;
import io.hv.net.TcpConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client's handshake, heartbeat and reconnection, directly and through a proxy. */
class WebSocketClientTest extends CallerFixture {
  private static final String UPGRADED = "HTTP/1.1 101 OK~upgrade: WebSocket~connection: upgrade~";

  private final Heard heard = new Heard();
  private final List<HttpClientException> failures = new ArrayList<>();
  private final WebSocketClient.Builder builder =
      WebSocketClient.on(user).listener(heard).onConnectFailure(failures::add);

  private HttpServer serveEcho() {
    WebSocketOptions options = WebSocketOptions.defaults().withSubprotocols("v2");
    return serve(
        new Router().get("/", request -> WebSocket.accept(request, options, WebSocket::send)));
  }

  /** In the reply, ~ is a line end and PROOF is the header that fits the client's key. */
  private void answerWith(String reply, byte... frames) {
    ScriptedServer server = script();
    server.then(
        connection -> {
          String key = server.heads.getLast().replaceAll("(?s).*-Key: (\\S+).*", "$1");
          Headers asked =
              Headers.of("Upgrade", "websocket", "Connection", "Upgrade", "Sec-WebSocket-Key", key)
                  .plus("Sec-WebSocket-Version", "13");
          String name = "Sec-WebSocket-Accept";
          Response accepted = WebSocket.accept(Request.get("/").withHeaders(asked), heard);
          String proof = name + ": " + accepted.header(name).orElseThrow();
          connection.send(reply.replace("~", "\r\n").replace("PROOF", proof));
          connection.send(frames);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"ws://api", "WS://api:80/?a b", "http://api/", "ws://edge/"})
  void messagesGoThereAndBackAndTheCloseIsAgreed(String url) {
    HttpServer server = serveEcho();
    Router proxy = new Router().notFound(ReverseProxy.to("api").build());
    HttpServer.on(sim.loop("edge")).routes(proxy).listen("edge", 80);
    builder.options(WebSocketOptions.defaults().withSubprotocols("v1", "v2"));
    WebSocket socket = sim.await(builder.connectOnce(url));
    String large = "é".repeat(200_000);

    socket.send("hello");
    sim.runFor(ofHours(1));
    socket.send(large);
    sim.runFor(ofSeconds(1));
    socket.close(4000, "done");
    sim.runFor(ofSeconds(1));

    assertThat(socket.subprotocol()).contains("v2");
    assertThat(heard.events).containsExactly("hello", large, "4000 done");
    assertThat(server.connectionCount()).isZero();
  }

  @Test
  void anInterimResponseIsSkippedAndAFrameBehindThe101IsDelivered() {
    sim.network().splitReads(false);
    answerWith("HTTP/1.1 103 Hints~~" + UPGRADED + "PROOF~~", new byte[] {-127, 2, 'h', 'i'});

    builder.connect("ws://api/");
    sim.runFor(ofSeconds(1));

    assertThat(heard.events).containsExactly("hi");
  }

  @ParameterizedTest
  @CsvSource({
    "HTTP/1.1 401 No~Content-Length: 0~~, the server answered 401 Unauthorized",
    "HTTP/1.1 101 OK~PROOF~~, lacks Upgrade",
    UPGRADED + "Sec-WebSocket-Accept: x~~, does not fit the key",
    UPGRADED + "PROOF~Sec-WebSocket-Extensions: zip~~, chose an extension",
    UPGRADED + "PROOF~Sec-WebSocket-Protocol: v9~~, was not offered",
    "220 mail ready~, is not like HTTP/1.1",
    "HTTP/1.1 101, no answer came within 10 s"
  })
  void aHandshakeThatIsNotRightFailsAndTheListenerHearsNothing(String reply, String fault) {
    answerWith(reply);

    assertThat(failureOf(builder.connectOnce("ws://api/feed")))
        .hasMessageStartingWith("GET ws://api/feed failed while waiting for the response")
        .hasMessageContaining(fault);
    sim.runFor(ofMinutes(1));
    assertThat(heard.opened).isNotDone();
    assertThat(heard.events).isEmpty();
  }

  @Test
  void itComesBackAfterARestartAndAPartitionUntilItIsShutDown() {
    HttpServer server = serveEcho();
    WebSocketClient feed =
        builder.reconnect(Backoff.exponential(ofSeconds(1), ofSeconds(8))).connect("ws://api/");
    sim.runUntil(() -> feed.socket().isPresent());

    sim.await(server.shutdown(ofSeconds(1)));
    sim.runFor(ofMinutes(1));
    assertThat(failures).hasSizeBetween(8, 13).allMatch(f -> f.stage() == Stage.CONNECT);
    server = serveEcho();
    sim.runUntil(() -> feed.socket().isPresent());

    sim.network().partition("api", "user");
    sim.runFor(ofSeconds(61));
    assertThat(feed.socket()).isEmpty();
    sim.network().heal("api", "user");
    sim.runUntil(() -> feed.socket().isPresent());
    feed.socket().orElseThrow().send("back");
    sim.runFor(ofSeconds(1));

    sim.await(feed.shutdown(ofSeconds(1)));
    sim.runFor(ofMinutes(5));
    assertThat(heard.events)
        .containsExactly(
            "1001 shutting down",
            "1006 the peer did not answer a ping in 30000 ms",
            "back",
            "1001 shutting down");
    assertThat(server.connectionCount()).isZero();
  }

  @Test
  void eachAttemptHasFreshHeadersAndAFreshKey() {
    ScriptedServer server = script().says("HTTP/1.1 401 No\r\n\r\n").then(TcpConnection::close);
    AtomicInteger tokens = new AtomicInteger();
    WebSocketClient feed =
        builder
            .headers(() -> Headers.of("Authorization", "Bearer " + tokens.incrementAndGet()))
            .reconnect(Backoff.fixed(ofSeconds(1)))
            .connect("ws://api/");

    sim.runUntil(() -> server.heads.size() == 3);
    feed.close();
    sim.runFor(ofMinutes(1));

    assertThat(server.heads.getLast()).contains("Bearer 3");
    assertThat(server.heads).map(head -> head.split("-Key", 2)[1]).doesNotHaveDuplicates();
    assertThat(failures).hasSize(2);
  }

  @Test
  void cancellingAnAttemptClosesItsConnection() {
    ScriptedServer server = script();
    var attempt = builder.connectOnce("ws://api/");
    sim.runUntil(() -> !server.heads.isEmpty());

    attempt.cancel(false);
    sim.runFor(ofSeconds(1));

    assertThat(server.tcp.connectionCount()).isZero();
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> builder.connect("api:80")).hasMessageContaining("ws://host");
    assertThatThrownBy(() -> WebSocketClient.on(user).connect("ws://api"))
        .hasMessageContaining("needs a listener");
    assertThat(failureOf(builder.connectOnce("ws://api"))).hasMessageContaining("refused");
  }
}
